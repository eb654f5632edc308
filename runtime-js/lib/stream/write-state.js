// The state of a writable side, and its backlog of writes.

import { ANSWERED_EARLY, defineExchangeFlags } from './exchange.js';
import { configure, defaultMarks, SHARED_DEFAULTS } from './options.js';

/** Done slots at the front of the backlog are dropped once there are this many, and they are half of it. */
const COMPACT_AFTER = 256;

/** The stages of an ending. A stream without `_final` skips the second. */
export const [BEFORE_FINAL, IN_FINAL, PAST_FINAL] = [0, 1, 2];

/** In place of an encoding, it marks a chunk that is a list of writes for `_writev`. */
export const BATCH = Symbol('batch');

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
  /** How far the latest call of `_write` has come. Its callback is the answer. */
  this.exchange = ANSWERED_EARLY;
  /** The callback that `_write` gets, made by the first write. */
  this.onwrite = null;
  this.writecb = noCallback;
  this.writelen = 0;
  /** Writes that completed at once, and share a tick in which to call back. */
  this.receipt = null;
  this.needDrain = false;
  this.ending = false;
  this.ended = false;
  this.stage = BEFORE_FINAL;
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

/** A flag that packages know, which is set from `stage` on. */
const stageFlag = (stage) => ({
  configurable: true,
  get() {
    return this.stage >= stage;
  },
  set(value) {
    this.stage = value ? Math.max(this.stage, stage) : Math.min(this.stage, stage - 1);
  },
});

defineExchangeFlags(WritableState.prototype, 'writing');
Object.defineProperties(WritableState.prototype, {
  finalCalled: stageFlag(IN_FINAL),
  prefinished: stageFlag(PAST_FINAL),
});
Object.defineProperty(WritableState.prototype, 'bufferedRequestCount', {
  get() {
    return this.buffered.length - this.bufferedIndex;
  },
});

/** Empties the backlog, and returns the writes that were waiting in it. */
export function takeWaiting(state) {
  const waiting = state.bufferedIndex === 0 ? state.buffered : state.getBuffer();
  state.buffered = [];
  if (state.bufferedIndex !== 0) state.bufferedIndex = 0;
  return waiting;
}

/** Removes the oldest write of the backlog. */
export function takeNext(state) {
  const backlog = state.buffered;
  if (backlog.length === 1) return backlog.pop();
  const index = state.bufferedIndex;
  const write = backlog[index];
  const taken = index + 1;
  backlog[index] = null;
  const compacts = taken === backlog.length || (taken > COMPACT_AFTER && taken * 2 > backlog.length);
  if (compacts) backlog.splice(0, taken);
  state.bufferedIndex = compacts ? 0 : taken;
  return write;
}

/** Removes the whole backlog as one write, whose callback stands for all of theirs. */
export function takeBatch(state) {
  const writes = takeWaiting(state);
  const callbacks = [];
  writes.allBuffers = true;
  for (let i = 0; i < writes.length; i++) {
    const { encoding, callback } = writes[i];
    if (encoding !== 'buffer') writes.allBuffers = false;
    if (callback !== noCallback) callbacks.push(callback);
  }
  const callAll = (error) => {
    for (const callback of callbacks) callback(error);
  };
  state.pendingcb -= writes.length - 1;
  return { writes, callback: callbacks.length === 0 ? noCallback : callAll };
}
