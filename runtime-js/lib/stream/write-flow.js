// How a write reaches `_write`, how its callback comes back, and how the stream finishes.

import { multipleCallback, streamDestroyed } from './errors.js';
import { fail, recordError } from './lifecycle.js';
import { noCallback, takeWaiting } from './write-state.js';

/** Done slots at the front of the queue are dropped once there are this many, and they are half of it. */
const COMPACT_AFTER = 256;

/** In place of an encoding, it marks a chunk that is a list of writes for `_writev`. */
const BATCH = Symbol('batch');

export function dispatch(stream, state, chunk, encoding, size, callback) {
  state.onwrite ??= (error) => onWritten(stream, state, error);
  state.writelen = size;
  state.writecb = callback;
  state.writing = true;
  state.sync = true;
  if (state.destroyed) state.onwrite(streamDestroyed('write'));
  else if (encoding === BATCH) stream._writev(chunk, state.onwrite);
  else stream._write(chunk, encoding, state.onwrite);
  state.sync = false;
}

function dispatchTogether(stream, state) {
  const batch = takeWaiting(state);
  const callbacks = [];
  batch.allBuffers = true;
  for (let i = 0; i < batch.length; i++) {
    const { encoding, callback } = batch[i];
    if (encoding !== 'buffer') batch.allBuffers = false;
    if (callback !== noCallback) callbacks.push(callback);
  }
  const callAll = (error) => {
    for (const callback of callbacks) callback(error);
  };
  state.pendingcb -= batch.length - 1;
  dispatch(stream, state, batch, BATCH, state.length, callbacks.length === 0 ? noCallback : callAll);
}

function dispatchInTurn(stream, state) {
  const queue = state.buffered;
  let next = state.bufferedIndex;
  do {
    const { chunk, encoding, callback } = queue[next];
    queue[next++] = null;
    if (next === queue.length || (next > COMPACT_AFTER && next * 2 > queue.length)) {
      queue.splice(0, next);
      next = 0;
    }
    if (next !== state.bufferedIndex) state.bufferedIndex = next;
    dispatch(stream, state, chunk, encoding, state.objectMode ? 1 : chunk.length, callback);
  } while (!state.writing && queue.length > 0 && queue === state.buffered);
}

/** Sends the writes that were waiting, if nothing holds them back any more. */
export function flush(stream, state) {
  if (state.buffered.length === 0) return;
  if (state.corked || state.bufferProcessing || state.destroyed || !state.constructed) return;
  state.bufferProcessing = true;
  if (stream._writev && state.buffered.length - state.bufferedIndex > 1) dispatchTogether(stream, state);
  else dispatchInTurn(stream, state);
  state.bufferProcessing = false;
}

function settleEndCallbacks(state, error) {
  const callbacks = state.endCallbacks;
  state.endCallbacks = null;
  for (const callback of callbacks) callback(error);
}

/** Fails the callbacks of all that will now never be written. */
export function abandonWaiting(state) {
  if (state.writing) return;
  for (const { chunk, callback } of takeWaiting(state)) {
    state.length -= state.objectMode ? 1 : chunk.length;
    if (callback !== noCallback) callback(state.errored ?? streamDestroyed('write'));
  }
  if (state.endCallbacks) settleEndCallbacks(state, state.errored ?? streamDestroyed('end'));
}

function reportFailedWrite(stream, state, callback, error) {
  state.pendingcb--;
  callback(error);
  abandonWaiting(state);
  fail(stream, error);
}

function reportWritten(stream, state, callback, count) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  for (let left = count; left > 0; left--) {
    state.pendingcb--;
    callback(null);
  }
  if (state.destroyed) abandonWaiting(state);
  if (state.ending) finishIfDone(stream, state, true);
}

function reportCompletions(stream, state, completions) {
  state.completions = null;
  reportWritten(stream, state, completions.callback, completions.count);
}

/** A callback never runs inside `write`. A tick is spent only if there is something to tell. */
function deferReport(stream, state, callback) {
  const scheduled = state.completions;
  if (callback === noCallback) {
    if (scheduled !== null || !(state.objectMode || (state.needDrain && state.length === 0))) {
      state.pendingcb--;
      if (state.ending) finishIfDone(stream, state, true);
      return;
    }
  } else if (scheduled?.callback === callback) {
    scheduled.count++;
    return;
  }
  state.completions = { callback, count: 1 };
  process.nextTick(reportCompletions, stream, state, state.completions);
}

function onWritten(stream, state, error) {
  if (!state.writing) return fail(stream, multipleCallback());
  const { sync, writecb: callback } = state;
  state.writing = false;
  state.writecb = noCallback;
  state.length -= state.writelen;
  state.writelen = 0;
  if (error) {
    recordError(stream, error);
    if (sync) process.nextTick(reportFailedWrite, stream, state, callback, error);
    else reportFailedWrite(stream, state, callback, error);
    return;
  }
  if (state.buffered.length > 0) flush(stream, state);
  if (sync) deferReport(stream, state, callback);
  else reportWritten(stream, state, callback, 1);
}

function isDone(state) {
  if (!state.ending || state.finished || state.writing || !state.constructed) return false;
  if (state.destroyed || state.errored || state.errorEmitted || state.closeEmitted) return false;
  return state.length === 0 && state.buffered.length === 0 && !state.bufferProcessing;
}

function announceFinish(stream, state) {
  state.pendingcb--;
  state.finished = true;
  if (state.endCallbacks) settleEndCallbacks(state, null);
  stream.emit('finish');
  if (!state.autoDestroy) return;
  const output = stream._readableState;
  if (!output || (output.autoDestroy && (output.endEmitted || output.readable === false))) stream.destroy();
}

function announceFinishIfDone(stream, state) {
  if (isDone(state)) announceFinish(stream, state);
  else state.pendingcb--;
}

function runFinal(stream, state) {
  let answered = false;
  const onFinal = (error) => {
    if (answered) return fail(stream, error ?? multipleCallback());
    answered = true;
    state.pendingcb--;
    if (error) {
      if (state.endCallbacks) settleEndCallbacks(state, error);
      fail(stream, error, state.sync);
    } else if (isDone(state)) {
      state.prefinished = true;
      stream.emit('prefinish');
      state.pendingcb++;
      process.nextTick(announceFinish, stream, state);
    }
  };
  state.sync = true;
  state.pendingcb++;
  try {
    stream._final(onFinal);
  } catch (error) {
    onFinal(error);
  }
  state.sync = false;
}

/** Moves an ended stream on through `_final`, 'prefinish' and 'finish', once all is written. */
export function finishIfDone(stream, state, defer) {
  if (!isDone(state)) return;
  if (!state.prefinished && !state.finalCalled) {
    if (typeof stream._final === 'function') {
      state.finalCalled = true;
      runFinal(stream, state);
    } else {
      state.prefinished = true;
      stream.emit('prefinish');
    }
  }
  if (state.pendingcb !== 0) return;
  state.pendingcb++;
  if (defer) process.nextTick(announceFinishIfDone, stream, state);
  else announceFinishIfDone(stream, state);
}
