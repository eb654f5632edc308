// Channels, and the functions that work on their ports.

import { load } from 'native:loader';
import { createChannel, detachPort, isPortOpen, takeFromPort } from 'native:worker_threads';
import { broadcastHandleOf } from './broadcast-channel.js';
import { Port } from './port.js';
import { handleOf } from './port-events.js';

export { BroadcastChannel } from './broadcast-channel.js';
export { MessagePort } from './port-events.js';

const codedError = (...args) => load('internal/errors.js').codedError(...args);

const notAPort = () =>
  codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');

export function MessageChannel() {
  if (new.target === undefined) {
    throw codedError(
      TypeError,
      'ERR_CONSTRUCT_CALL_REQUIRED',
      "Class constructor MessageChannel cannot be invoked without 'new'",
    );
  }
  const [first, second] = createChannel();
  this.port1 = new Port(first);
  this.port2 = new Port(second);
}

/** `{ message }` for the oldest message that waits in `port`, if there is one. */
export function receiveMessageOnPort(port) {
  const handle = handleOf(port) ?? broadcastHandleOf(port);
  if (handle === undefined) throw notAPort();
  return takeFromPort(handle);
}

/** Replaces `port` with one that is made of the objects of a `vm` context, as its messages are. */
export function moveMessagePortToContext(port, contextifiedSandbox) {
  const handle = handleOf(port);
  if (handle === undefined) throw notAPort();
  if (!isPortOpen(handle))
    throw codedError(Error, 'ERR_CLOSED_MESSAGE_PORT', 'Cannot send data on closed MessagePort');
  const open = load('worker_threads/context-port.js').portOpenerFor(contextifiedSandbox);
  return open(detachPort(handle));
}
