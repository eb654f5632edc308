// How a write reaches `_write`, and how its callback comes back.

import { multipleCallback, streamDestroyed } from './errors.js';
import { CALLING } from './exchange.js';
import { fail, recordError } from './lifecycle.js';
import { advanceEnding, settleEndCallbacks } from './write-ending.js';
import { BATCH, noCallback, takeBatch, takeNext, takeWaiting } from './write-state.js';

/** Apart from `send`, where a closure would have every write allocate a scope. */
const answerFor = (stream, state) => (error) => onAnswer(stream, state, error);

/** Opens the exchange for one write. Only one is open at a time, so the state can hold its details. */
export function send(stream, state, chunk, encoding, size, callback) {
  state.onwrite ??= answerFor(stream, state);
  state.writelen = size;
  state.writecb = callback;
  state.exchange = CALLING;
  if (state.destroyed) state.onwrite(streamDestroyed('write'));
  else if (encoding === BATCH) stream._writev(chunk, state.onwrite);
  else stream._write(chunk, encoding, state.onwrite);
  state.exchange = state.exchange.returned;
}

/** Sends the writes that had to wait, until one of them is not answered at once. */
export function sendBacklog(stream, state) {
  if (state.bufferProcessing || state.exchange.isOwed) return;
  if (state.buffered.length === 0 || state.corked || state.destroyed || !state.constructed) return;
  // A loop, and not a call from each answer, so that a long backlog does not deepen the stack.
  state.bufferProcessing = true;
  if (stream._writev && state.buffered.length - state.bufferedIndex > 1) {
    const { writes, callback } = takeBatch(state);
    send(stream, state, writes, BATCH, state.length, callback);
  }
  while (state.buffered.length > 0 && !state.exchange.isOwed) {
    const { chunk, encoding, callback } = takeNext(state);
    send(stream, state, chunk, encoding, state.objectMode ? 1 : chunk.length, callback);
  }
  state.bufferProcessing = false;
}

/** Fails the callbacks of all that will now never be written. */
export function abandonBacklog(state) {
  if (state.exchange.isOwed) return;
  for (const { chunk, callback } of takeWaiting(state)) {
    state.length -= state.objectMode ? 1 : chunk.length;
    if (callback !== noCallback) callback(state.errored ?? streamDestroyed('write'));
  }
  if (state.endCallbacks) settleEndCallbacks(state, state.errored ?? streamDestroyed('end'));
}

/** Tells the writer how `count` writes with one callback went, and then moves on to whatever they held up. */
function acknowledge(stream, state, callback, count, error) {
  if (state.needDrain && state.length === 0 && !error && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  for (let left = count; left > 0; left--) {
    state.pendingcb--;
    callback(error);
  }
  if (error || state.destroyed) abandonBacklog(state);
  if (error) fail(stream, error);
  else if (state.ending) advanceEnding(stream, state, true);
}

function redeem(stream, state, receipt) {
  state.receipt = null;
  acknowledge(stream, state, receipt.callback, receipt.count, null);
}

function onAnswer(stream, state, error) {
  const { exchange, writecb: callback } = state;
  if (!exchange.isOwed) return fail(stream, multipleCallback());
  state.exchange = exchange.answered;
  state.writecb = noCallback;
  state.length -= state.writelen;
  state.writelen = 0;
  if (error) recordError(stream, error);
  else if (state.buffered.length > 0) sendBacklog(stream, state);

  if (!exchange.isEarly) return acknowledge(stream, state, callback, 1, error || null);
  // `write` is still on the stack, so the writer hears of this in a later tick.
  if (error) return process.nextTick(acknowledge, stream, state, callback, 1, error);
  const { receipt } = state;
  if (
    callback === noCallback &&
    (receipt || !(state.objectMode || (state.needDrain && state.length === 0)))
  ) {
    // No tick is spent on a write that has no callback, and no 'drain' to bring.
    state.pendingcb--;
    if (state.ending) advanceEnding(stream, state, true);
  } else if (receipt?.callback === callback) {
    receipt.count++;
  } else {
    state.receipt = { callback, count: 1 };
    process.nextTick(redeem, stream, state, state.receipt);
  }
}
