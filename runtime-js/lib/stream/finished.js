// `stream.finished`: one callback for the end, failure or early close of a stream of any make.

import { currentFrame, setFrame } from 'native:async_context';
import { load } from 'native:loader';
import { abortError, invalidArgType } from '../internal/errors.js';
import { validateAbortSignal, validateFunction, validateObject } from '../internal/validators.js';
import { isClosed, isNodeStream, isWebReadable, isWebWritable, STATUS } from './status.js';
import { watchNodeStream } from './watch.js';

export const STREAM_TYPES = ['ReadableStream', 'WritableStream', 'Stream'];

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
