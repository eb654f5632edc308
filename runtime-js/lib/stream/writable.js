import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import EventEmitter from '../events/index.js';
import { defineHidden } from '../internal/hidden.js';
import { unknownEncoding } from '../internal/errors.js';
import {
  alreadyFinished,
  cannotPipe,
  methodNotImplemented,
  nullValues,
  streamDestroyed,
  writeAfterEnd,
} from './errors.js';
import { Stream } from './legacy.js';
import { adoptLifecycleOptions, construct, destroy, dispose, fail, lifecycleMethods } from './lifecycle.js';
import { invalidChunk, viewAsBuffer } from './options.js';
import { advanceEnding } from './write-ending.js';
import { abandonBacklog, send, sendBacklog } from './write-flow.js';
import { noCallback, WritableState } from './write-state.js';

/** Starts the writes, and the end, that were asked for while `_construct` ran. */
export function startWriting(stream) {
  const state = stream._writableState;
  sendBacklog(stream, state);
  advanceEnding(stream, state, false);
}

export function adoptWritableOptions(stream, options) {
  if (typeof options.write === 'function') stream._write = options.write;
  if (typeof options.writev === 'function') stream._writev = options.writev;
  if (typeof options.final === 'function') stream._final = options.final;
  adoptLifecycleOptions(stream, options);
}

export function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  this._writableState = new WritableState(options, this, false);
  EventEmitter.call(this, options);
  if (options) adoptWritableOptions(this, options);
  if (this._construct) construct(this, startWriting);
}
Object.setPrototypeOf(Writable, Stream);
Object.setPrototypeOf(Writable.prototype, Stream.prototype);

// A duplex inherits from Readable, and still counts as a Writable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(candidate) {
    if (Function.prototype[Symbol.hasInstance].call(this, candidate)) return true;
    return this === Writable && candidate?._writableState instanceof WritableState;
  },
});

/** Returns whether there is room for more, or the error if the stream takes no more writes. */
function submit(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  if (chunk === null) throw nullValues();
  let size = 1;
  if (!state.objectMode) {
    if (!encoding) encoding = state.defaultEncoding;
    else if (encoding !== 'buffer' && !Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    if (typeof chunk !== 'string') {
      if (!(chunk instanceof Buffer)) {
        if (!ArrayBuffer.isView(chunk)) throw invalidChunk(chunk);
        chunk = viewAsBuffer(chunk);
      }
      encoding = 'buffer';
    } else if (state.decodeStrings) {
      chunk = Buffer.from(chunk, encoding);
      encoding = 'buffer';
    }
    size = chunk.length;
  }
  if (state.ending || state.destroyed) {
    const error = state.ending ? writeAfterEnd() : streamDestroyed('write');
    process.nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }
  state.pendingcb++;
  state.length += size;
  if (state.exchange.isOwed || state.corked || state.errored || !state.constructed) {
    state.buffered.push({ chunk, encoding, callback });
  } else {
    send(stream, state, chunk, encoding, size, callback);
  }
  if (state.length < state.highWaterMark || state.length === 0) return !state.destroyed && !state.errored;
  state.needDrain = true;
  return false;
}

/** The methods that Duplex shares. */
export const writableMethods = {
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return submit(this, chunk, null, encoding) === true;
    return submit(this, chunk, encoding, typeof callback === 'function' ? callback : noCallback) === true;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    sendBacklog(this, state);
  },

  setDefaultEncoding(encoding) {
    const name = typeof encoding === 'string' ? encoding.toLowerCase() : encoding;
    if (!Buffer.isEncoding(name)) throw unknownEncoding(name);
    this._writableState.defaultEncoding = name;
    return this;
  },

  _write(chunk, encoding, callback) {
    if (!this._writev) throw methodNotImplemented('_write()');
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,

  end(chunk, encoding, callback) {
    const state = this._writableState;
    if (typeof chunk === 'function') {
      callback = chunk;
      chunk = undefined;
    } else if (typeof encoding === 'function') {
      callback = encoding;
      encoding = null;
    }
    let error;
    if (chunk !== undefined && chunk !== null) {
      const outcome = submit(this, chunk, encoding, noCallback);
      if (typeof outcome !== 'boolean') error = outcome;
    }
    if (state.corked) {
      state.corked = 1;
      this.uncork();
    }
    const isFirstEnd = !error && !state.ending && !state.errored;
    if (isFirstEnd) {
      state.ending = true;
      advanceEnding(this, state, true);
      state.ended = true;
    }
    if (typeof callback !== 'function') return this;
    if (isFirstEnd) error = state.errored;
    if (state.finished) error ??= alreadyFinished('end');
    if (state.destroyed) error ??= streamDestroyed('end');
    if (error || state.errored) process.nextTick(callback, error ?? state.errored);
    else state.endCallbacks = [...(state.endCallbacks ?? []), callback];
    return this;
  },

  destroy(error, callback) {
    const state = this._writableState;
    if (!state.destroyed && (state.buffered.length > 0 || state.endCallbacks)) {
      process.nextTick(abandonBacklog, state);
    }
    return destroy.call(this, error, callback);
  },
};

/** The accessors that Duplex shares. */
export const writableAccessors = {
  get writable() {
    const state = this._writableState;
    if (!state || state.writable === false) return false;
    return !state.ending && !state.ended && !state.destroyed && !state.errored;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },
  get writableFinished() {
    return this._writableState?.finished ?? false;
  },
  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  },
  get writableBuffer() {
    return this._writableState?.getBuffer();
  },
  get writableEnded() {
    return this._writableState?.ending ?? false;
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return !!state && state.needDrain && !state.ending && !state.destroyed;
  },
  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },
  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },
  get writableLength() {
    return this._writableState?.length;
  },
};

Object.assign(Writable.prototype, lifecycleMethods, writableMethods, {
  pipe() {
    fail(this, cannotPipe());
  },

  [Symbol.asyncDispose]() {
    return dispose(this, this.writableFinished);
  },
});

defineHidden(Writable.prototype, writableAccessors);
defineHidden(Writable.prototype, {
  get writableAborted() {
    const state = this._writableState;
    return !!state && state.writable !== false && (state.destroyed || !!state.errored) && !state.finished;
  },
  get errored() {
    return this._writableState?.errored ?? null;
  },
  get closed() {
    return this._writableState?.closed ?? false;
  },
  get destroyed() {
    return this._writableState?.destroyed ?? false;
  },
  set destroyed(value) {
    if (this._writableState) this._writableState.destroyed = value;
  },
});

Object.assign(Writable, {
  WritableState,
  fromWeb: (stream, options) => load('stream/web/to-node.js').writableFromWeb(stream, options),
  toWeb: (stream) => load('stream/web/from-node.js').writableToWeb(stream),
});
