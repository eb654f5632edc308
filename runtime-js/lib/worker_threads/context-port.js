// Ports that belong to a `vm` context. As on Node they are no `EventTarget`, and call only `onmessage` and `onmessageerror`.

import { requireBuiltin } from 'native:loader';
import {
  closePort,
  drainPort,
  openPort,
  portHasRef,
  setPortReceiving,
  setPortRef,
} from 'native:worker_threads';
import { codedError } from '../internal/errors.js';
import { kCheckTransfer, kTransfer } from '../internal/transfer.js';
import { contextOf } from '../vm/context.js';
import { contextPortHandles, handleOf, MessagePort, postWithTransfer } from './port-events.js';

const PORT_INFO = 'worker_threads/port-events.js:MessagePort';

/** How to open a port in each context, by the context's `Object.prototype`. */
const openers = new WeakMap();

const METHODS = {
  postMessage: (port, args) => postWithTransfer(port, args.length, args[0], args[1]),
  start: (port) => setPortReceiving(handleOf(port), true),
  drain: (port) => drainPort(handleOf(port)),
  close: (port) => closePort(handleOf(port)),
  ref: (port) => setPortRef(handleOf(port), true),
  unref: (port) => setPortRef(handleOf(port), false),
  hasRef: (port) => portHasRef(handleOf(port)),
  [kCheckTransfer]: (port) => MessagePort.prototype[kCheckTransfer].call(port),
  [kTransfer]: (port) => MessagePort.prototype[kTransfer].call(port),
};

/** Its source is run in the context, so it may use nothing of this file. */
function declareClasses() {
  class MessagePort {}
  class DOMException extends Error {}
  return {
    root: Object.prototype,
    portPrototype: MessagePort.prototype,
    makeEvent: (type, target, data, ports) => ({ data, target, type, ports: [...ports] }),
    wrap: (method) =>
      function (...args) {
        try {
          return method(this, args);
        } catch (error) {
          if (error?.name !== 'DataCloneError') throw error;
          throw Object.assign(new DOMException(error.message), { name: error.name, code: error.code });
        }
      },
  };
}

/** @type {(sandbox: object) => (endpoint: object) => object} */
export function portOpenerFor(sandbox) {
  const context = contextOf(sandbox);
  const source = `'use strict'; (${declareClasses})()`;
  const { root, portPrototype, makeEvent, wrap } = requireBuiltin('vm').runInContext(source, sandbox);
  if (openers.has(root)) return openers.get(root);
  for (const key of Reflect.ownKeys(METHODS)) portPrototype[key] = wrap(METHODS[key]);

  function open(endpoint) {
    const port = Object.create(portPrototype);
    const receive = (type, value, moved = []) => {
      if (type !== 'close') port[`on${type}`]?.(makeEvent(type, port, value, moved.filter(handleOf)));
    };
    contextPortHandles.set(port, openPort(endpoint, receive, context));
    // No listener says when the port is wanted, so it holds the loop from the start.
    port.ref();
    return port;
  }
  openers.set(root, open);
  return open;
}

/** Of the objects that builtin modules make, only a port can exist in the context that has this `root`. */
export function reviveInContext({ data, deserializeInfo }, root) {
  if (deserializeInfo === PORT_INFO && openers.has(root)) return openers.get(root)(data);
  const message = 'A message object could not be deserialized successfully in the target vm.Context';
  throw codedError(Error, 'ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE', message);
}
