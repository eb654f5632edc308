// The state of a writable side.

import { configure, defaultMarks, SHARED_DEFAULTS } from './options.js';

/** Stands for the callback of a write that was given none. */
export function noCallback() {}

/** Packages read these fields through `_writableState`, so they have Node's names. */
export function WritableState(options, _stream, isDuplex) {
  this.highWaterMark = defaultMarks.bytes;
  /** Bytes or objects that were accepted and are not yet written. */
  this.length = 0;
  /** Writes, and calls of `_final`, whose callbacks have not run. */
  this.pendingcb = 0;
  this.corked = 0;
  /** Writes that wait their turn, from `bufferedIndex` on. */
  this.buffered = [];
  this.writing = false;
  /** `_write` or `_final` is on the stack. */
  this.sync = true;
  /** The callback that `_write` gets, made by the first write. */
  this.onwrite = null;
  this.writecb = noCallback;
  this.writelen = 0;
  /** Writes that completed at once, and share a tick in which to call back. */
  this.completions = null;
  this.needDrain = false;
  this.ending = false;
  this.ended = false;
  this.finalCalled = false;
  this.prefinished = false;
  this.finished = false;
  this.destroyed = false;
  this.closed = false;
  this.closeEmitted = false;
  if (!options) return;
  configure(this, options, isDuplex ? 'writable' : undefined);
  if (options.decodeStrings === false) this.decodeStrings = false;
}

Object.assign(WritableState.prototype, SHARED_DEFAULTS, {
  decodeStrings: true,
  bufferedIndex: 0,
  bufferProcessing: false,
  /** The callbacks that `end` was given. */
  endCallbacks: null,

  getBuffer() {
    return this.buffered.slice(this.bufferedIndex);
  },
});

Object.defineProperty(WritableState.prototype, 'bufferedRequestCount', {
  get() {
    return this.buffered.length - this.bufferedIndex;
  },
});

/** Empties the queue, and returns the writes that were waiting in it. */
export function takeWaiting(state) {
  const waiting = state.bufferedIndex === 0 ? state.buffered : state.getBuffer();
  state.buffered = [];
  if (state.bufferedIndex !== 0) state.bufferedIndex = 0;
  return waiting;
}
