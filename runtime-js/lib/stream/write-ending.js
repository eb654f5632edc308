// What follows `end`: the last writes, then `_final`, then 'prefinish', and 'finish' once every callback has run.

import { multipleCallback } from './errors.js';
import { ANSWERED_EARLY } from './exchange.js';
import { destroyIfSpent, fail } from './lifecycle.js';
import { BEFORE_FINAL, IN_FINAL, PAST_FINAL } from './write-state.js';

export function settleEndCallbacks(state, error) {
  const callbacks = state.endCallbacks;
  state.endCallbacks = null;
  for (const callback of callbacks) callback(error);
}

/** The ending moves on only while the stream is sound, and has nothing left to write. */
function mayAdvance(state) {
  const isBusy =
    state.length > 0 || state.exchange.isOwed || state.buffered.length > 0 || state.bufferProcessing;
  if (isBusy || !state.ending || state.finished || !state.constructed) return false;
  return !(state.destroyed || state.errored || state.errorEmitted || state.closeEmitted);
}

/** @param {boolean} isCertain A `_final` that has succeeded earns its 'finish', whatever happens in between. */
function finish(stream, state, isCertain) {
  state.pendingcb--;
  if (!isCertain && !mayAdvance(state)) return;
  state.finished = true;
  if (state.endCallbacks) settleEndCallbacks(state, null);
  stream.emit('finish');
  destroyIfSpent(stream);
}

/** 'finish' counts as a pending callback from here on, which keeps it from being scheduled twice. */
function claimFinish(stream, state, defer, isCertain) {
  state.pendingcb++;
  if (defer) process.nextTick(finish, stream, state, isCertain);
  else finish(stream, state, isCertain);
}

function passFinal(stream, state) {
  state.stage = PAST_FINAL;
  stream.emit('prefinish');
}

function leaveFinal(stream, state, error) {
  state.pendingcb--;
  if (error) {
    if (state.endCallbacks) settleEndCallbacks(state, error);
    fail(stream, error, state.exchange.isEarly);
  } else if (mayAdvance(state)) {
    passFinal(stream, state);
    claimFinish(stream, state, true, true);
  }
}

function enterFinal(stream, state) {
  state.stage = IN_FINAL;
  state.pendingcb++;
  let answers = 0;
  const onAnswer = (error) =>
    answers++ === 0 ? leaveFinal(stream, state, error) : fail(stream, error ?? multipleCallback());
  // No write is owed an answer by now, so only the earliness of this step matters.
  state.exchange = ANSWERED_EARLY;
  try {
    stream._final(onAnswer);
  } catch (error) {
    onAnswer(error);
  }
  state.exchange = state.exchange.returned;
}

/** @param {boolean} defer Whether 'finish' has to wait for the next tick. */
export function advanceEnding(stream, state, defer) {
  if (!mayAdvance(state)) return;
  if (state.stage === BEFORE_FINAL)
    (typeof stream._final === 'function' ? enterFinal : passFinal)(stream, state);
  if (state.pendingcb === 0) claimFinish(stream, state, defer, false);
}
