// The source's half of a readable side: when it is asked for data, and what becomes of the data that it gives.

import { Buffer } from '../buffer/buffer.js';
import { pushAfterEof, unshiftAfterEnd } from './errors.js';
import { CALLING } from './exchange.js';
import { fail } from './lifecycle.js';
import { invalidChunk, viewAsBuffer } from './options.js';
import { signalReadable } from './read-signals.js';
import { forgetFullDestinations, putBack } from './read-state.js';

/** Calls `_read`, unless the source cannot be asked now. Returns whether it has answered already. */
export function request(stream, state) {
  if (state.exchange.isOwed || !state.constructed || state.destroyed || state.errored) return false;
  state.needReadable ||= state.length === 0;
  state.exchange = CALLING;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  const step = state.exchange;
  state.exchange = step.returned;
  return !step.isOwed;
}

/** Keeps asking for as long as there is room, and each answer comes at once and adds something. */
function topUp(stream, state) {
  for (let level; level !== state.length && !state.ended && !state.exchange.isOwed; stream.read(0)) {
    level = state.length;
    // With a mark of 0, only a consumer that is waiting makes room.
    if (level >= (state.highWaterMark || (state.flowing ? 1 : 0))) break;
  }
  state.readingMore = false;
}

export function topUpSoon(stream, state) {
  if (state.readingMore || state.exchange.isOwed || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(topUp, stream, state);
}

const hasRoom = (state) => !state.ended && state.length < (state.highWaterMark || 1);

/** Takes in a chunk that has passed every check. Returns whether there is room for another. */
function admit(stream, state, chunk, isReturned) {
  const level = state.length;
  if (level > 0 || !state.flowing || state.exchange.isEarly || !state.dataListening) {
    if (isReturned) putBack(state, chunk);
    else state.buffer.push(chunk);
    state.length = level + (state.objectMode ? 1 : chunk.length);
    if (state.needReadable) signalReadable(stream, state, false);
  } else {
    // Its listeners are ready and nothing is ahead of it, so it needs no place in the queue.
    if (state.awaitDrainWriters !== null) forgetFullDestinations(state);
    state.dataEmitted = true;
    stream.emit('data', chunk);
  }
  if (!state.readingMore) topUpSoon(stream, state);
  // `hasRoom`, without the cost of a call for each chunk.
  return !state.ended && state.length < (state.highWaterMark || 1);
}

/** An answer that holds no data still frees the source to be asked again. */
function admitNothing(stream, state) {
  state.exchange = state.exchange.answered;
  topUpSoon(stream, state);
  return hasRoom(state);
}

function admitEnd(stream, state) {
  state.exchange = state.exchange.answered;
  if (state.ended) return false;
  const heldBack = state.decoder?.end();
  if (heldBack) {
    state.buffer.push(heldBack);
    state.length += state.objectMode ? 1 : heldBack.length;
  }
  state.ended = true;
  signalReadable(stream, state, !state.exchange.isEarly);
  return false;
}

function refuse(stream, error) {
  fail(stream, error);
  return false;
}

/**
 * A chunk as a byte stream holds it: a Buffer, or text that is in the stream's own encoding already.
 * @returns {Buffer | string | null} `null` for a value that is neither bytes nor text.
 */
function toByteChunk(state, value, encoding) {
  if (typeof value === 'string') {
    const given = encoding || state.defaultEncoding;
    return given === state.encoding ? value : Buffer.from(value, given);
  }
  if (ArrayBuffer.isView(value)) return value instanceof Buffer ? value : viewAsBuffer(value);
  return value === undefined ? '' : null;
}

export function push(value, encoding) {
  const state = this._readableState;
  if (value === null) return admitEnd(this, state);
  const { objectMode } = state;
  let chunk =
    objectMode || (typeof value === 'object' && value instanceof Buffer)
      ? value
      : toByteChunk(state, value, encoding);
  if (!objectMode && !chunk?.length) {
    return chunk === null ? refuse(this, invalidChunk(value)) : admitNothing(this, state);
  }
  if (state.ended) return refuse(this, pushAfterEof());
  if (state.destroyed || state.errored) return false;
  state.exchange = state.exchange.answered;
  if (state.decoder && (objectMode ? !encoding : typeof chunk !== 'string')) {
    chunk = state.decoder.write(chunk);
    if (chunk === '' && !objectMode) return admitNothing(this, state);
  }
  return admit(this, state, chunk, false);
}

/** Unlike `push`, this answers no request, and is allowed until 'end' has been emitted. */
export function unshift(value, encoding) {
  const state = this._readableState;
  if (value === null) return admitEnd(this, state);
  let chunk = value;
  if (!state.objectMode) {
    chunk = toByteChunk(state, value, encoding);
    // Text has been through the decoder, which may hold half of a later character, so it goes around it.
    if (state.encoding && typeof value === 'string') chunk = chunk.toString(state.encoding);
    if (!chunk?.length) return chunk === null ? refuse(this, invalidChunk(value)) : hasRoom(state);
  }
  if (state.endEmitted) return refuse(this, unshiftAfterEnd());
  return !state.destroyed && !state.errored && admit(this, state, chunk, true);
}
