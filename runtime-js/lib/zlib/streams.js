// The stream classes. Each write is converted on the pool, no faster than its output is read.

import { load } from 'native:loader';
import { canWriteAhead, Session, write, writeAhead, writeSync } from 'native:zlib';
import { Buffer } from '../buffer/buffer.js';
import { invalidState } from '../internal/errors.js';
import { exposeBuffers } from '../internal/insides/zlib-handle.js';
import { Transform } from '../stream/transform.js';
import { trailingJunk } from './errors.js';
import { KINDS, numberInRange, readSettings } from './options.js';

const SETTINGS = Symbol('settings');
const LIBRARY = Symbol('library');
/** Continues a write that filled the readable side. */
const RESUME = Symbol('resume');

const Z_NO_FLUSH = 0;
const Z_SYNC_FLUSH = 2;

/** A stream that has taken this many bytes is a long one, whose speed matters more than each chunk's delay. */
const LONG_STREAM = 1 << 20;
/** The pool gains little from being a chunk ahead beyond this size, and would hold much output back. */
const LARGEST_CHUNK_AHEAD = 256 << 10;

/** A flush waits its turn among the writes as an empty chunk. The index of that is the kind of flush. */
const FLUSH_MARKERS = Array.from({ length: 6 }, () => Buffer.alloc(0));
const NOTHING = Buffer.alloc(0);

function ZlibBase(kind, options) {
  const settings = readSettings(kind, options);
  const handle = new Session(settings);
  // Chunks are always bytes, and `flush` is a number here.
  const streamOptions = {
    autoDestroy: true,
    ...options,
    encoding: null,
    objectMode: false,
    writableObjectMode: false,
  };
  Transform.call(this, streamOptions);
  this[SETTINGS] = settings;
  this[LIBRARY] = kind.library;
  this[RESUME] = null;
  this.bytesWritten = 0;
  // Packages read and set these.
  this._handle = handle;
  this._chunkSize = settings.chunkSize;
  this._finishFlushFlag = settings.finishFlush;
  this._level = settings.level;
  this._strategy = settings.strategy;
}
Object.setPrototypeOf(ZlibBase, Transform);
Object.setPrototypeOf(ZlibBase.prototype, Transform.prototype);

/** One job makes as many whole chunks as the readable side has room for, and at least one. */
function outputLimit(stream) {
  const { highWaterMark, length } = stream._readableState;
  const size = stream._chunkSize;
  return Math.min(Number.MAX_SAFE_INTEGER, Math.max(1, Math.ceil((highWaterMark - length) / size)) * size);
}

/** Returns whether the readable side has room for more. */
function pushInChunks(stream, output) {
  const size = stream._chunkSize;
  if (output.length <= size) return output.length === 0 || stream.push(output);
  let hasRoom = true;
  for (let start = 0; start < output.length && !stream.destroyed; start += size) {
    hasRoom = stream.push(output.subarray(start, start + size));
  }
  return hasRoom;
}

/** Whether the write may be answered as the pool starts on it. Deflating cannot fail, and promises no output. */
function goesAhead(stream, chunk, flush) {
  if (stream.bytesWritten < LONG_STREAM || flush !== Z_NO_FLUSH || !canWriteAhead) return false;
  const { compresses, format } = stream[SETTINGS];
  const isDeflating = compresses && format !== 'brotli' && format !== 'zstd';
  return isDeflating && chunk?.length > 0 && chunk.length <= LARGEST_CHUNK_AHEAD;
}

/** @param {Buffer | undefined} chunk Undefined to go on with the last one. */
function convert(stream, chunk, flush, callback) {
  const handle = stream._handle;
  const isAhead = goesAhead(stream, chunk, flush);
  const limit = isAhead ? Infinity : outputLimit(stream);
  const onWritten = (crash, result) => {
    if (stream.destroyed) {
      handle.close();
      return callback();
    }
    if (crash) return stream.destroy(crash);
    const [output, consumed, left, error] = result;
    stream.bytesWritten += consumed;
    // The chunk in which an error turns up is not to be trusted.
    const trusted = error ? output.subarray(0, output.length - (output.length % stream._chunkSize)) : output;
    const hasRoom = pushInChunks(stream, trusted);
    if (stream.destroyed) return callback();
    if (error || (left > 0 && output.length < limit && stream[SETTINGS].rejectGarbageAfterEnd)) {
      stream.destroy(error ?? trailingJunk());
      return callback(stream.errored);
    }
    if (output.length < limit) {
      // Input that is left lies beyond the end of the compressed data.
      if (left > 0) stream.push(null);
      return callback();
    }
    const proceed = () => (stream.destroyed ? callback() : convert(stream, undefined, flush, callback));
    if (hasRoom) proceed();
    else stream[RESUME] = proceed;
  };
  if (isAhead) writeAhead(handle, chunk, onWritten);
  else write(handle, chunk, flush, limit, onWritten);
}

function resume(stream) {
  const proceed = stream[RESUME];
  stream[RESUME] = null;
  proceed?.();
}

function openHandle(stream) {
  if (!stream._handle) throw invalidState('zlib binding closed');
  return stream._handle;
}

Object.assign(ZlibBase.prototype, {
  _transform(chunk, _encoding, callback) {
    if (!this._handle) return process.nextTick(callback);
    const { ending, length } = this._writableState;
    let flush = chunk.length === 0 ? FLUSH_MARKERS.indexOf(chunk) : -1;
    if (ending && length === chunk.length) flush = this._finishFlushFlag;
    convert(this, chunk, flush < 0 ? this[SETTINGS].flush : flush, callback);
  },

  _flush(callback) {
    this._transform(NOTHING, 'buffer', callback);
  },

  /** 'finish' does not wait for the last output, which may have to wait for a reader. */
  _final(callback) {
    callback();
  },

  _read(size) {
    if (this[RESUME]) resume(this);
    else Transform.prototype._read.call(this, size);
  },

  _destroy(error, callback) {
    this._handle?.close();
    this._handle = null;
    if (this[RESUME]) process.nextTick(resume, this);
    callback(error);
  },

  /** Undocumented, but it is how `tar` converts a stream without waiting. */
  _processChunk(chunk, flush, callback) {
    if (typeof callback === 'function') return convert(this, chunk, flush, callback);
    const [output, consumed, , error] = writeSync(
      openHandle(this),
      chunk,
      flush,
      this[SETTINGS].maxOutputLength,
    );
    if (error) throw error;
    this.bytesWritten = consumed;
    return output;
  },

  flush(kind, callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const { maxFlush, fullFlush } = this[LIBRARY];
    const flush = numberInRange(kind, 'kind', 0, maxFlush, fullFlush);
    if (!this.writableEnded) this.write(FLUSH_MARKERS[flush], '', callback);
    else if (callback && this.writableFinished) process.nextTick(callback);
    else if (callback) this.once('end', callback);
  },

  reset() {
    openHandle(this).reset();
  },

  close(callback) {
    if (callback) load('stream/finished.js').finished(this, callback);
    this.destroy();
  },
});

Object.defineProperty(ZlibBase.prototype, '_closed', {
  configurable: true,
  enumerable: true,
  get() {
    return !this._handle;
  },
});

exposeBuffers(ZlibBase.prototype);

function params(newLevel, newStrategy, callback) {
  const level = numberInRange(newLevel, 'level', -1, 9, this._level);
  const strategy = numberInRange(newStrategy, 'strategy', 0, 4, this._strategy);
  if (level === this._level && strategy === this._strategy) {
    if (callback) process.nextTick(callback);
    return;
  }
  this.flush(Z_SYNC_FLUSH, () => {
    if (this.destroyed) return;
    this._handle.setParams(level, strategy);
    this._level = level;
    this._strategy = strategy;
    callback?.();
  });
}

function defineClass(name, kind) {
  function Class(options) {
    if (!(this instanceof Class)) {
      const message = `Instantiating ${name} without the 'new' keyword has been deprecated.`;
      load('util/deprecate.js').warnDeprecated(message, 'DEP0184');
      return new Class(options);
    }
    ZlibBase.call(this, kind, options);
  }
  Object.defineProperty(Class, 'name', { value: name });
  Object.setPrototypeOf(Class, ZlibBase);
  Object.setPrototypeOf(Class.prototype, ZlibBase.prototype);
  if (kind.format !== 'brotli' && kind.format !== 'zstd') Class.prototype.params = params;
  return Class;
}

export const classes = Object.fromEntries(
  Object.entries(KINDS).map(([name, kind]) => [name, defineClass(name, kind)]),
);
