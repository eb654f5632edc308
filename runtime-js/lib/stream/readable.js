import { load } from 'native:loader';
import EventEmitter from '../events/index.js';
import { defineHidden } from '../internal/hidden.js';
import { methodNotImplemented } from './errors.js';
import { Stream } from './legacy.js';
import { adoptLifecycleOptions, construct, destroy, dispose, lifecycleMethods } from './lifecycle.js';
import { read } from './read-demand.js';
import { flow, signalReadable } from './read-signals.js';
import { ReadableState, useDecoder } from './read-state.js';
import { push, topUpSoon, unshift } from './read-supply.js';

const emitter = EventEmitter.prototype;

/** Starts the reading that was asked for while `_construct` ran. */
export function startReading(stream) {
  if (stream._readableState.needReadable) topUpSoon(stream, stream._readableState);
}

export function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  this._readableState = new ReadableState(options, this, false);
  EventEmitter.call(this, options);
  if (options) {
    if (typeof options.read === 'function') this._read = options.read;
    adoptLifecycleOptions(this, options);
  }
  if (this._construct) construct(this, startReading);
}
Object.setPrototypeOf(Readable, Stream);
Object.setPrototypeOf(Readable.prototype, Stream.prototype);

function startFlow(stream, state) {
  if (!state.exchange.isOwed) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  flow(stream, state);
  if (state.flowing && !state.exchange.isOwed) stream.read(0);
}

const prompt = (stream) => stream.read(0);

/** A 'readable' listener takes control: the stream stops flowing, and the listener calls `read`. */
function enterPullMode(stream, state) {
  state.readableListening = true;
  state.needReadable = true;
  state.flowing = false;
  state.emittedReadable = false;
  if (state.length > 0) signalReadable(stream, state, false);
  else if (!state.exchange.isOwed) process.nextTick(prompt, stream);
}

/** Runs a tick after a 'readable' listener goes, so that `once` in a loop does not restart the flow. */
function reviewMode(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && state.paused === false) state.flowing = true;
  else if (state.dataListening) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

function on(event, listener) {
  emitter.on.call(this, event, listener);
  if (event === 'data') {
    const state = this._readableState;
    state.dataListening = true;
    if (!state.readableListening && this.listenerCount('readable') > 0) state.readableListening = true;
    if (state.flowing !== false) this.resume();
  } else if (event === 'readable') {
    const state = this._readableState;
    if (!state.endEmitted && !state.readableListening) enterPullMode(this, state);
  }
  return this;
}

function removeListener(event, listener) {
  emitter.removeListener.call(this, event, listener);
  if (event === 'readable') process.nextTick(reviewMode, this);
  else if (event === 'data' && this.listenerCount('data') === 0) this._readableState.dataListening = false;
  return this;
}

Object.assign(Readable.prototype, lifecycleMethods, {
  destroy,
  push,
  unshift,
  read,
  on,
  addListener: on,
  removeListener,
  off: removeListener,

  removeAllListeners(...args) {
    emitter.removeAllListeners.apply(this, args);
    if (args[0] === undefined || args[0] === 'readable') process.nextTick(reviewMode, this);
    return this;
  },

  _read() {
    throw methodNotImplemented('_read()');
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      if (!state.resumeScheduled) {
        state.resumeScheduled = true;
        process.nextTick(startFlow, this, state);
      }
    }
    state.paused = false;
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.paused = true;
    return this;
  },

  isPaused() {
    return this._readableState.paused === true || this._readableState.flowing === false;
  },

  setEncoding(encoding) {
    const state = this._readableState;
    useDecoder(state, encoding);
    state.encoding = state.decoder.encoding;
    const queued = state.buffer.splice(0).slice(state.bufferIndex);
    const text = queued.map((chunk) => state.decoder.write(chunk)).join('');
    if (text !== '') state.buffer.push(text);
    state.bufferIndex = 0;
    state.length = text.length;
    return this;
  },

  pipe(destination, options) {
    return load('stream/pipe.js').pipe(this, destination, options);
  },

  unpipe(destination) {
    load('stream/pipe.js').unpipe(this, destination);
    return this;
  },

  wrap(source) {
    load('stream/wrap.js').feedFromLegacy(this, source);
    return this;
  },

  iterator(options) {
    return load('stream/iterate.js').iterate(this, options);
  },

  compose(stream, options) {
    return load('stream/compose.js').composeOnto(this, stream, options);
  },

  [Symbol.asyncIterator]() {
    return load('stream/iterate.js').iterate(this);
  },

  [Symbol.asyncDispose]() {
    return dispose(this, this.readableEnded);
  },
});

// Classes that inherit without calling the constructor have no state, and packages probe prototypes.
defineHidden(Readable.prototype, {
  get readable() {
    const state = this._readableState;
    return (
      !!state && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted
    );
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },
  get readableDidRead() {
    return this._readableState?.dataEmitted;
  },
  get readableAborted() {
    const state = this._readableState;
    return !!state && state.readable !== false && (state.destroyed || !!state.errored) && !state.endEmitted;
  },
  get readableHighWaterMark() {
    return this._readableState?.highWaterMark;
  },
  get readableBuffer() {
    return this._readableState?.buffer;
  },
  get readableFlowing() {
    return this._readableState?.flowing;
  },
  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },
  get readableLength() {
    return this._readableState?.length;
  },
  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  },
  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },
  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  },
  get errored() {
    return this._readableState?.errored ?? null;
  },
  get closed() {
    return this._readableState?.closed ?? false;
  },
  get destroyed() {
    return this._readableState?.destroyed ?? false;
  },
  set destroyed(value) {
    if (this._readableState) this._readableState.destroyed = value;
  },
});

for (const name of 'drop filter flatMap map take every forEach reduce toArray some find'.split(' ')) {
  defineHidden(Readable.prototype, {
    [name](first, ...rest) {
      return load('stream/operators.js')[name](this, first, ...rest);
    },
  });
}

Object.assign(Readable, {
  ReadableState,
  from: (iterable, options) => load('stream/from.js').fromIterable(Readable, iterable, options),
  fromWeb: (stream, options) => load('stream/web/to-node.js').readableFromWeb(stream, options),
  toWeb: (stream, options) => load('stream/web/from-node.js').readableToWeb(stream, options),
  wrap: (source, options) => load('stream/wrap.js').readableFromLegacy(source, options),
});
