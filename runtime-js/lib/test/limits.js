// What can end a test or a hook early: its `timeout` and its `signal`.

import { load } from 'native:loader';
import { validateAbortSignal, validateNumber } from '../internal/validators.js';
import { MAX_TIMEOUT, clearTimeout, setTimeout } from './clock.js';
import { testFailure } from './failure.js';

export function readLimits({ timeout, signal }, defaultTimeout) {
  validateAbortSignal(signal);
  if (timeout !== undefined && timeout !== null && timeout !== Infinity)
    validateNumber(timeout, 'options.timeout', 0, MAX_TIMEOUT);
  return { timeout: timeout ?? defaultTimeout, signal };
}

/** Calls `stop` with a failure when a limit is reached. Returns the function that ends the watch. */
export function watchLimits({ timeout, signal }, stop) {
  const onTimeout = () => stop(testFailure(`test timed out after ${timeout}ms`, 'testTimeoutFailure'));
  const onAbort = () => stop(testFailure(signal.reason ?? 'The test was aborted', 'testAborted'));
  const timer = timeout === Infinity ? undefined : setTimeout(onTimeout, timeout);
  if (signal?.aborted) onAbort();
  const subscription =
    signal?.aborted === false ? load('events/helpers.js').addAbortListener(signal, onAbort) : undefined;
  return () => {
    clearTimeout(timer);
    subscription?.[Symbol.dispose]();
  };
}

/** Calls a test or hook function, which says that it is done by its result or, if it takes one, by a callback. */
export function invoke(fn, context) {
  return new Promise((resolve, reject) => {
    if (fn.length < 2) return resolve(fn.call(context, context));
    let isCalled = false;
    const done = (error) => {
      if (isCalled) throw testFailure('callback invoked multiple times', 'multipleCallbackInvocations');
      isCalled = true;
      // Later than the check of the result below, even when it is called at once.
      queueMicrotask(() => (error ? reject(error) : resolve()));
    };
    if (fn.call(context, context, done) instanceof Promise) {
      reject(testFailure('passed a callback but also returned a Promise', 'callbackAndPromisePresent'));
    }
  });
}
