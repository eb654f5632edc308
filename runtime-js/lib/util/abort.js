// The functions of `node:util` that deal with abort signals.

import { invalidArgType } from '../internal/errors.js';
import { validateAbortSignal } from '../internal/validators.js';

const abandoned = new FinalizationRegistry((stopWaiting) => stopWaiting());

/** Resolves when `signal` aborts, unless `resource` has been collected by then. */
export async function aborted(signal, resource) {
  validateAbortSignal(signal ?? null, 'signal');
  if (Object(resource) !== resource) throw invalidArgType('resource', 'Object', resource);
  if (signal.aborted) return undefined;
  const { promise, stopWaiting } = waitForAbort(signal);
  abandoned.register(resource, stopWaiting);
  return promise;
}

/** Apart from `aborted`, so that no closure can hold the resource. */
function waitForAbort(signal) {
  const { promise, resolve } = Promise.withResolvers();
  const listener = () => resolve();
  signal.addEventListener('abort', listener, { once: true });
  return { promise, stopWaiting: () => signal.removeEventListener('abort', listener) };
}
