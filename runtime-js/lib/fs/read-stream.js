// `fs.ReadStream`

import { Buffer } from '../buffer/buffer.js';
import { outOfRange } from '../internal/errors.js';
import { validateFunction, validateInteger } from '../internal/validators.js';
import { finished } from '../stream/finished.js';
import { fail } from '../stream/lifecycle.js';
import { Readable } from '../stream/readable.js';
import { beginTransfer, defineFileStream, endTransfer, kFs, setUp } from './file-stream.js';

export function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, given);
  const options = setUp(this, path, given, 'r');
  validateFunction(this[kFs].read, 'options.fs.read');
  const { start, end = Infinity } = options;
  if (end !== Infinity) validateInteger(end, 'end', 0);
  if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
  this.end = end;
  this.bytesRead = 0;
  options.highWaterMark ??= 64 * 1024;
  Readable.call(this, options);
}

defineFileStream(ReadStream, Readable, '_readableState');

ReadStream.prototype._read = function _read(wanted) {
  const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
  if (size <= 0) return void this.push(null);
  beginTransfer(this);
  this[kFs].read(this.fd, Buffer.allocUnsafeSlow(size), 0, size, this.pos, (error, count, buffer) => {
    if (!endTransfer(this, error)) return;
    if (error) return fail(this, error);
    if (count === 0) return void this.push(null);
    if (this.pos !== undefined) this.pos += count;
    this.bytesRead += count;
    // A short chunk must not keep the whole buffer alive.
    this.push(count < size ? Buffer.concat([buffer], count) : buffer);
  });
};

ReadStream.prototype.close = function close(callback) {
  if (typeof callback === 'function') finished(this, callback);
  this.destroy();
};

export { ReadStream as FileReadStream };
