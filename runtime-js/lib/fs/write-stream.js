// `fs.WriteStream`

import { Buffer } from '../buffer/buffer.js';
import { codedError } from '../internal/errors.js';
import { validateBoolean, validateFunction } from '../internal/validators.js';
import { streamDestroyed } from '../stream/errors.js';
import { Writable } from '../stream/writable.js';
import { beginTransfer, defineFileStream, endTransfer, kFs, setUp } from './file-stream.js';

/** How many writes in a row may take no bytes before the stream gives up. */
const MAX_STALLS = 5;

export function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, given);
  const options = setUp(this, path, given, 'w');
  const { write, writev, fsync } = this[kFs];
  if (write || !writev) validateFunction(write, 'options.fs.write');
  if (writev) validateFunction(writev, 'options.fs.writev');
  else this._writev = null;
  this.flush = options.flush ?? false;
  validateBoolean(this.flush, 'options.flush');
  if (this.flush) validateFunction(fsync, 'options.fs.fsync');
  this.bytesWritten = 0;
  options.decodeStrings = true;
  Writable.call(this, options);
  if (options.encoding) this.setDefaultEncoding(options.encoding);
}

defineFileStream(WriteStream, Writable, '_writableState');

/** Writes until all of `chunks` is out. */
function writeFully(stream, chunks, callback, stalls = 0) {
  const { fd, pos, [kFs]: fs } = stream;
  const onWritten = (failure, written) => {
    const error = failure?.code === 'EAGAIN' ? null : failure;
    const count = failure ? 0 : written;
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    const isShort = count < chunks.reduce((total, chunk) => total + chunk.length, 0);
    if (!error && !stream.destroyed && isShort && (count > 0 || stalls < MAX_STALLS)) {
      return writeFully(
        stream,
        [Buffer.concat(chunks).subarray(count)],
        callback,
        count > 0 ? 0 : stalls + 1,
      );
    }
    if (stream.destroyed) {
      const reason = error || streamDestroyed('write');
      callback(reason);
      endTransfer(stream, error);
    } else {
      endTransfer(stream);
      callback(error || (isShort ? codedError(Error, 'ERR_SYSTEM_ERROR', 'write failed') : undefined));
    }
  };
  beginTransfer(stream);
  if (chunks.length === 1 && fs.write) fs.write(fd, chunks[0], 0, chunks[0].length, pos, onWritten);
  else fs.writev(fd, chunks, pos, onWritten);
}

WriteStream.prototype._write = function _write(chunk, _encoding, callback) {
  writeFully(this, [chunk], callback);
};

WriteStream.prototype._writev = function _writev(entries, callback) {
  writeFully(
    this,
    entries.map((entry) => entry.chunk),
    callback,
  );
};

WriteStream.prototype.close = function close(callback) {
  if (callback && this.closed) return process.nextTick(callback);
  if (callback) this.on('close', callback);
  if (!this.autoClose) this.on('finish', this.destroy);
  this.end();
};

WriteStream.prototype.destroySoon = WriteStream.prototype.end;

export { WriteStream as FileWriteStream };
