// The error that a failed test is reported with.

import { codedError } from '../internal/errors.js';
import { inspect } from '../util/inspect/index.js';

/** These count as cancelled and not as failed. */
const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];

/** `inspect`, for what a test threw. That may have a way of showing itself that throws too. */
export function show(value, options) {
  try {
    return inspect(value, options);
  } catch {
    return inspect(value, { ...options, customInspect: false });
  }
}

/** @param {unknown} cause What the test threw, or the runner's reason as a string. */
export function testFailure(cause, failureType) {
  const text = cause?.message ?? cause;
  const error = codedError(Error, 'ERR_TEST_FAILURE', typeof text === 'string' ? text : show(text), {
    failureType,
    cause,
  });
  // Its own frames would be the runner's.
  error.stack = `Error [ERR_TEST_FAILURE]: ${error.message}`;
  return error;
}

export const isCancellation = (error) => CANCELLATIONS.includes(error?.failureType);

/** What the test itself threw. */
export const causeOf = (error) => (error?.code === 'ERR_TEST_FAILURE' ? error.cause : error);

/** Ends the process with what `raise` throws, which is the fault of no test. As on Node, the exit code is 7. */
export function crash(raise) {
  process.removeAllListeners('uncaughtException').on('uncaughtException', (error) => {
    throw error;
  });
  process.nextTick(raise);
}

export const crashWith = (error) =>
  crash(() => {
    throw error;
  });
