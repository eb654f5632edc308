// Who gets an uncaught error ahead of the `uncaughtException` listeners: the script's callback, or `node:domain`.

import { setCaptureCallback } from 'native:process';
import { codedError, invalidArgType } from '../internal/errors.js';

/** @type {WeakMap<Promise<unknown>, import('node:events')>} The domain in which each promise was settled. */
export const settlingDomains = new WeakMap();

/** The domains of REPLs. A promise that was made in one counts as settled there, as a failed `import()` needs. */
export const promiseKeepers = new WeakSet();

let isCapturing = false;
/** @type {Error | undefined} Where `node:domain` was loaded. */
let domainsLoaded;

/** @param {((error: unknown) => void) | null} fn */
export function setUncaughtExceptionCaptureCallback(fn) {
  if (domainsLoaded) {
    const message =
      'The `domain` module is in use, which is mutually exclusive with calling process.setUncaughtExceptionCaptureCallback()';
    const error = codedError(Error, 'ERR_DOMAIN_CANNOT_SET_UNCAUGHT_EXCEPTION_CAPTURE', message);
    error.stack += `\n${'-'.repeat(40)}\n${domainsLoaded.stack}`;
    throw error;
  }
  if (fn !== null && typeof fn !== 'function') throw invalidArgType('fn', ['Function', 'null'], fn);
  if (fn !== null && isCapturing) {
    const message =
      '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  isCapturing = fn !== null;
  const capture = (error) => {
    fn(error);
    return true;
  };
  setCaptureCallback(isCapturing ? capture : undefined);
}

export const hasUncaughtExceptionCaptureCallback = () => isCapturing;

/** @param {(error: unknown) => boolean} capture Says whether a domain took the error. */
export function reserveCaptureForDomains(capture) {
  if (isCapturing) {
    const message =
      'A callback was registered through process.setUncaughtExceptionCaptureCallback(), which is mutually exclusive with using the `domain` module';
    throw codedError(Error, 'ERR_DOMAIN_CALLBACK_NOT_AVAILABLE', message);
  }
  domainsLoaded = new Error('require(`domain`) at this point');
  setCaptureCallback(capture);
}
