// The consumer's half of a readable side. `read` is three operations under one name: a nudge that takes
// nothing, a read of what an ended source left behind, and a read from a source that can still be asked.

import { outOfRange } from '../internal/errors.js';
import { signalIfExhausted, signalReadable } from './read-signals.js';
import { forgetFullDestinations, takeChunk, takeUnits } from './read-state.js';
import { request } from './read-supply.js';

const MAX_READ_SIZE = 2 ** 30;

/** Returns `undefined` for "whatever there is". The mark grows to a power of two that holds the size. */
function acceptSize(state, given) {
  const size = Number.isInteger(given) ? given : Number.parseInt(given, 10);
  if (size > state.highWaterMark) {
    if (size > MAX_READ_SIZE) throw outOfRange('size', '<= 1GiB', size);
    state.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }
  return Number.isNaN(size) ? undefined : size;
}

/** How many units of the queue would satisfy `read(size)`, or 0 if it has to wait. An object is one unit. */
function portion(state, size) {
  if (size === undefined) {
    if (state.objectMode) return 1;
    // A flowing stream keeps the source's chunks apart, and so copies nothing.
    return state.flowing && state.length > 0 ? state.buffer[state.bufferIndex].length : state.length;
  }
  if (size < 0) return 0;
  if (state.objectMode) return 1;
  if (size <= state.length) return size;
  return state.ended ? state.length : 0;
}

function handOut(stream, state, count, size) {
  const chunk = state.objectMode ? takeChunk(state) : takeUnits(state, count);
  const left = state.length - count;
  state.length = left;
  if (state.awaitDrainWriters !== null) forgetFullDestinations(state);
  if (left === 0) {
    if (!state.ended) state.needReadable = true;
    // A consumer that got exactly what it asked for has not met the end yet.
    else if (count !== size) signalIfExhausted(stream, state);
  }
  if (!state.errorEmitted && !state.closeEmitted) {
    state.dataEmitted = true;
    stream.emit('data', chunk);
  }
  return chunk;
}

/** `read(0)`: whichever party is behind is prompted, the source if there is room and the consumer if not. */
function nudge(stream, state) {
  const level = state.length;
  if (!state.ended && level < (state.highWaterMark || 1)) {
    request(stream, state);
  } else if (level === 0) {
    signalIfExhausted(stream, state);
    return;
  } else if (state.needReadable || state.ended) {
    if (state.needReadable) signalReadable(stream, state, false);
    return;
  }
  state.needReadable ||= state.length <= state.highWaterMark;
}

function readRemainder(stream, state, size) {
  const count = state.length > 0 ? portion(state, size) : 0;
  if (count > 0) return handOut(stream, state, count, size);
  signalIfExhausted(stream, state);
  return null;
}

export function read(given) {
  const state = this._readableState;
  const isPlain =
    given === undefined || given === 0 || (Number.isInteger(given) && given <= state.highWaterMark);
  const size = isPlain ? given : acceptSize(state, given);
  if (size === 0) {
    nudge(this, state);
    return null;
  }
  state.emittedReadable = false;
  if (state.ended) return readRemainder(this, state, size);

  // The source is asked first, so that what it gives at once can be a part of this read.
  let count = portion(state, size);
  const runsLow = state.length - count < state.highWaterMark || state.needReadable || state.length === 0;
  if (runsLow && request(this, state)) count = portion(state, size);
  // `_read` may have caused other reads.
  if (count > state.length) count = state.length;
  if (count > 0) return handOut(this, state, count, size);
  state.needReadable ||= state.length <= state.highWaterMark;
  if (state.ended) signalIfExhausted(this, state);
  return null;
}
