// `stream.finished`: one callback for the end, failure or early close of a stream of any make.

import { currentFrame, setFrame } from 'native:async_context';
import { load } from 'native:loader';
import { abortError, invalidArgType } from '../internal/errors.js';
import { validateAbortSignal, validateFunction, validateObject } from '../internal/validators.js';
import { prematureClose } from './errors.js';
import {
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isClientRequest,
  isClosed,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebWritable,
  isWritable,
  readError,
  STATUS,
  willEmitClose,
  writeError,
} from './status.js';

export const STREAM_TYPES = ['ReadableStream', 'WritableStream', 'Stream'];

/** Reports to `settle`, perhaps more than once, and returns a function that removes its listeners. */
function watchNodeStream(stream, options, settle) {
  const canRead = hasReadableSide(stream);
  const canWrite = hasWritableSide(stream);
  const wantsEnd = options.readable ?? canRead;
  const wantsFinish = options.writable ?? canWrite;
  const input = stream._writableState;
  const output = stream._readableState;
  let ended = hasEnded(stream, true);
  let finished = hasFinished(stream, true);
  // With every side watched, waiting for 'close' means that the stream's resources are free as well.
  let awaitsClose = willEmitClose(stream) && canRead === wantsEnd && canWrite === wantsFinish;

  const subscriptions = [];
  const subscribe = (emitter, event, listener) => {
    subscriptions.push(emitter, event, listener);
    emitter.on(event, listener);
  };
  const onSideDone = (isOtherSideOpen, wantsOther, isOtherDone) => {
    // A stream that is destroyed by now is managed by hand, and may never emit 'close'.
    if (stream.destroyed) awaitsClose = false;
    if (awaitsClose && (wantsOther || !isOtherSideOpen)) return;
    if (!wantsOther || isOtherDone) settle();
  };
  const onEnd = () => {
    ended = true;
    onSideDone(stream.writable, wantsFinish, finished);
  };
  const onFinish = () => {
    finished = true;
    onSideDone(stream.readable, wantsEnd, ended);
  };
  const settleWithOwnError = (isCutShort) => {
    const error = writeError(stream) || readError(stream);
    if (error && error !== true) settle(error);
    else if (isCutShort) settle(prematureClose());
    else settle();
  };
  const onClose = () => {
    const isPausable = canRead && typeof stream.pause === 'function' && typeof stream.resume === 'function';
    const lacksEnd = wantsEnd && !ended && isPausable && !hasEnded(stream, true);
    settleWithOwnError(lacksEnd || (wantsFinish && !finished && !hasFinished(stream, true)));
  };

  if (isClientRequest(stream)) {
    subscribe(stream, 'complete', onFinish);
    if (!awaitsClose) subscribe(stream, 'abort', onClose);
    const onRequest = () => subscribe(stream.req, 'finish', onFinish);
    if (stream.req) onRequest();
    else subscribe(stream, 'request', onRequest);
  } else if (wantsFinish && !input) {
    // An old stream has no 'finish', and only stops being writable.
    const onMaybeFinish = () => stream.writable || onFinish();
    subscribe(stream, 'end', onMaybeFinish);
    subscribe(stream, 'close', onMaybeFinish);
  }
  if (!awaitsClose && typeof stream.aborted === 'boolean') subscribe(stream, 'aborted', onClose);
  subscribe(stream, 'end', onEnd);
  subscribe(stream, 'finish', onFinish);
  if (options.error !== false) subscribe(stream, 'error', settle);
  subscribe(stream, 'close', onClose);

  // The events may all be in the past.
  const isWritingOver = () =>
    (!awaitsClose || isReadable(stream)) && (finished || isWritable(stream) === false) && !input?.pendingcb;
  const isReadingOver = () => (!awaitsClose || isWritable(stream)) && (ended || isReadable(stream) === false);
  if (isClosed(stream)) {
    process.nextTick(onClose);
  } else if (input?.errorEmitted || output?.errorEmitted) {
    if (!awaitsClose) process.nextTick(settleWithOwnError, false);
  } else if ((!wantsEnd && isWritingOver()) || (!wantsFinish && isReadingOver())) {
    process.nextTick(settleWithOwnError, false);
  } else if (output && stream.req && stream.aborted) {
    process.nextTick(settleWithOwnError, false);
  }

  return () => {
    for (let i = 0; i < subscriptions.length; i += 3) {
      subscriptions[i].removeListener(subscriptions[i + 1], subscriptions[i + 2]);
    }
  };
}

function watchWebStream(stream, settle) {
  const report = (outcome) => process.nextTick(settle, outcome);
  stream[STATUS.closure].promise.then(report, report);
  return () => {};
}

/** Returns a function that removes the listeners, which otherwise stay to absorb late errors. */
export function finished(stream, options, callback) {
  if (arguments.length === 2) {
    callback = options;
    options = undefined;
  }
  options ??= {};
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  const { signal } = options;
  validateAbortSignal(signal);
  const isWeb = !isNodeStream(stream);
  if (isWeb && !isWebReadable(stream) && !isWebWritable(stream))
    throw invalidArgType('stream', STREAM_TYPES, stream);

  const frame = currentFrame();
  let pending = true;
  let abortSubscription;
  const settle = (...outcome) => {
    if (!pending) return;
    pending = false;
    abortSubscription?.[Symbol.dispose]();
    const outer = currentFrame();
    setFrame(frame);
    try {
      callback.apply(stream, outcome);
    } finally {
      setFrame(outer);
    }
  };
  const unsubscribe = isWeb ? watchWebStream(stream, settle) : watchNodeStream(stream, options, settle);

  if (signal && (isWeb || !isClosed(stream))) {
    const abort = () => {
      unsubscribe();
      settle(abortError(signal));
    };
    if (signal.aborted) process.nextTick(abort);
    else abortSubscription = load('events/helpers.js').addAbortListener(signal, abort);
  }
  return () => {
    pending = false;
    abortSubscription?.[Symbol.dispose]();
    unsubscribe();
  };
}
