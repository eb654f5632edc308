// The functions of `node:util` that deal with abort signals.

import { load } from 'native:loader';
import { AbortController, AbortSignal } from '../events/abort.js';
import { invalidArgType } from '../internal/errors.js';
import { kCheckTransfer, kDeserialize, kTransfer } from '../internal/transfer.js';
import { validateAbortSignal } from '../internal/validators.js';

const abandoned = new FinalizationRegistry((stopWaiting) => stopWaiting());

/** Resolves when `signal` aborts, unless `resource` has been collected by then. */
export async function aborted(signal, resource) {
  validateAbortSignal(signal ?? null, 'signal');
  if (Object(resource) !== resource) throw invalidArgType('resource', 'Object', resource);
  if (signal.aborted) return undefined;
  const { promise, stopWaiting } = waitForAbort(signal, new WeakRef(resource));
  abandoned.register(resource, stopWaiting);
  return promise;
}

/** Apart from `aborted`, so that no closure can hold the resource. */
function waitForAbort(signal, weakResource) {
  const { promise, resolve } = Promise.withResolvers();
  const listener = () => weakResource.deref() && resolve();
  signal.addEventListener('abort', listener, { once: true });
  return { promise, stopWaiting: () => signal.removeEventListener('abort', listener) };
}

/** Each transfer makes a signal on the other side that follows this one through a port. */
function transfer() {
  const deserializeInfo = 'util/abort.js:RemoteSignal';
  if (this.aborted) return { data: { reason: this.reason }, deserializeInfo };
  const { port1, port2 } = new (load('worker_threads/messaging.js').MessageChannel)();
  const forward = () => {
    port1.postMessage(this.reason);
    port1.close();
  };
  this.addEventListener('abort', forward, { once: true });
  return { data: { endpoint: port2[kTransfer]().data }, deserializeInfo };
}

export const RemoteSignal = {
  [kDeserialize]({ endpoint, reason }) {
    const controller = transferableAbortController();
    if (endpoint === undefined) {
      controller.abort(reason);
    } else {
      const port = load('worker_threads/port-events.js').MessagePort[kDeserialize](endpoint);
      port.onmessage = ({ data }) => controller.abort(data);
      port.unref();
    }
    return controller.signal;
  },
};

export function transferableAbortSignal(signal) {
  if (!(signal instanceof AbortSignal)) throw invalidArgType('signal', 'AbortSignal', signal);
  // A signal stays usable when it is transferred, so it can always go.
  return Object.defineProperties(signal, {
    [kCheckTransfer]: { value() {}, configurable: true },
    [kTransfer]: { value: transfer, configurable: true },
  });
}

export function transferableAbortController() {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}
