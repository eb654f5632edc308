// How chunks move from `push` to a consumer, and when the source is asked for more.

import { Buffer } from '../buffer/buffer.js';
import { outOfRange } from '../internal/errors.js';
import { pushAfterEof, unshiftAfterEnd } from './errors.js';
import { fail } from './lifecycle.js';
import { invalidChunk, viewAsBuffer } from './options.js';
import { forgetFullDestinations, putBack, take } from './read-state.js';

const MAX_READ_SIZE = 2 ** 30;

/** Emits 'data' for all that can be read, for as long as the stream flows. */
export function drain(stream, state) {
  while (state.flowing && stream.read() !== null);
}

function announceReadable(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  if (!state.flowing && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
  drain(stream, state);
}

export function scheduleReadable(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  process.nextTick(announceReadable, stream, state);
}

function readAhead(stream, state) {
  let before = -1;
  while (state.length !== before && !state.ended && !state.reading) {
    before = state.length;
    if (before >= state.highWaterMark && !(before === 0 && state.flowing)) break;
    stream.read(0);
  }
  state.readingMore = false;
}

/** Fills the queue up to its high-water mark, on the next tick. */
export function scheduleReadAhead(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(readAhead, stream, state);
}

function endWritableSide(stream) {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

function announceEnd(stream, state) {
  // A listener may have put a chunk back since this was scheduled.
  if (state.endEmitted || state.length > 0 || state.errored || state.closeEmitted) return;
  state.endEmitted = true;
  stream.emit('end');
  if (stream.allowHalfOpen === false && stream.writable) {
    process.nextTick(endWritableSide, stream);
  } else if (state.autoDestroy) {
    const input = stream._writableState;
    if (!input || (input.autoDestroy && (input.finished || input.writable === false))) stream.destroy();
  }
}

function scheduleEnd(stream, state) {
  if (!state.endEmitted) process.nextTick(announceEnd, stream, state);
}

function pushEnd(stream, state) {
  state.reading = false;
  if (state.ended) return false;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) {
    scheduleReadable(stream, state);
  } else {
    state.needReadable = false;
    state.emittedReadable = true;
    announceReadable(stream, state);
  }
  return false;
}

/** Hands a chunk straight to the listeners if nothing is ahead of it, and queues it otherwise. */
function accept(stream, state, chunk, atFront) {
  if (state.flowing && state.length === 0 && !state.sync && state.dataListening) {
    if (state.awaitDrainWriters !== null) forgetFullDestinations(state);
    state.dataEmitted = true;
    stream.emit('data', chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    if (atFront) putBack(state, chunk);
    else state.buffer.push(chunk);
    if (state.needReadable) scheduleReadable(stream, state);
  }
}

/** Asks for more later, and tells the source whether there is room now. */
function invite(stream, state) {
  if (!state.readingMore && !state.reading) scheduleReadAhead(stream, state);
  return !state.ended && (state.length < state.highWaterMark || state.length === 0);
}

function refuse(stream, error) {
  fail(stream, error);
  return false;
}

export function push(chunk, encoding) {
  const state = this._readableState;
  if (chunk === null) return pushEnd(this, state);
  let isDecoded = false;
  if (state.objectMode) {
    isDecoded = Boolean(encoding);
  } else {
    if (typeof chunk === 'string') {
      encoding ||= state.defaultEncoding;
      isDecoded = encoding === state.encoding;
      if (!isDecoded) chunk = Buffer.from(chunk, encoding);
    } else if (!(chunk instanceof Buffer) && chunk !== undefined) {
      if (!ArrayBuffer.isView(chunk)) return refuse(this, invalidChunk(chunk));
      chunk = viewAsBuffer(chunk);
    }
    if (chunk === undefined || chunk.length === 0) {
      state.reading = false;
      return invite(this, state);
    }
  }
  if (state.ended) return refuse(this, pushAfterEof());
  if (state.destroyed || state.errored) return false;
  state.reading = false;
  if (state.decoder && !isDecoded) {
    chunk = state.decoder.write(chunk);
    if (chunk === '' && !state.objectMode) return invite(this, state);
  }
  accept(this, state, chunk, false);
  return invite(this, state);
}

export function unshift(chunk, encoding) {
  const state = this._readableState;
  if (chunk === null) return pushEnd(this, state);
  if (!state.objectMode) {
    if (typeof chunk === 'string') {
      encoding ||= state.defaultEncoding;
      if (encoding !== state.encoding) {
        // What is put back has passed the decoder already, so it joins the queue in the queue's form.
        const bytes = Buffer.from(chunk, encoding);
        chunk = state.encoding ? bytes.toString(state.encoding) : bytes;
      }
    } else if (ArrayBuffer.isView(chunk)) {
      if (!(chunk instanceof Buffer)) chunk = viewAsBuffer(chunk);
    } else if (chunk !== undefined) {
      return refuse(this, invalidChunk(chunk));
    }
    if (!chunk?.length) return !state.ended && (state.length < state.highWaterMark || state.length === 0);
  }
  if (state.endEmitted) return refuse(this, unshiftAfterEnd());
  if (state.destroyed || state.errored) return false;
  accept(this, state, chunk, true);
  return invite(this, state);
}

/** A reader that wants more than the queue may hold raises the mark to the next power of two. */
function raiseMark(state, size) {
  if (size > MAX_READ_SIZE) throw outOfRange('size', '<= 1GiB', size);
  state.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
}

/** How much `read(size)` can return now. An undefined size takes whatever there is. */
function available(state, size) {
  const queued = state.length;
  if (size <= 0 || (queued === 0 && state.ended)) return 0;
  if (state.objectMode) return 1;
  if (size === undefined)
    return state.flowing && queued > 0 ? state.buffer[state.bufferIndex].length : queued;
  if (size <= queued) return size;
  return state.ended ? queued : 0;
}

function askSource(stream, state) {
  state.reading = true;
  state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

export function read(size) {
  const state = this._readableState;
  if (size !== undefined && size !== 0) {
    if (!Number.isInteger(size)) size = Number.parseInt(size, 10);
    if (Number.isNaN(size)) size = undefined;
    else if (size > state.highWaterMark) raiseMark(state, size);
  }
  if (size !== 0) {
    state.emittedReadable = false;
  } else if (
    state.needReadable &&
    (state.ended || (state.length > 0 && state.length >= state.highWaterMark))
  ) {
    // `read(0)` only prompts the source, and there is nothing to ask it for.
    if (state.length === 0) scheduleEnd(this, state);
    else scheduleReadable(this, state);
    return null;
  }

  let count = size === 0 ? 0 : available(state, size);
  if (state.ended) {
    if (count === 0) {
      if (state.length === 0) scheduleEnd(this, state);
      return null;
    }
  } else if (
    !state.reading &&
    (state.length === 0 || state.needReadable || state.length - count < state.highWaterMark) &&
    state.constructed &&
    !state.destroyed &&
    !state.errored
  ) {
    askSource(this, state);
    if (!state.reading) count = available(state, size);
  }

  let chunk = null;
  if (count > 0 && state.length > 0) {
    chunk = take(state, count);
    state.length -= count;
    if (state.awaitDrainWriters !== null) forgetFullDestinations(state);
  } else {
    count = 0;
    if (state.length <= state.highWaterMark) state.needReadable = true;
  }
  if (state.length === 0) {
    if (!state.ended) state.needReadable = true;
    else if (count !== size) scheduleEnd(this, state);
  }
  if (count > 0 && !state.errorEmitted && !state.closeEmitted) {
    state.dataEmitted = true;
    this.emit('data', chunk);
  }
  return chunk;
}
