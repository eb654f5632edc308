// The socket under a session: how any duplex becomes one, what a program may see of it, and how it is let go.

import { load } from 'native:loader';
import { StreamHandle } from 'native:net';
import { globalTimers } from 'native:timers';
import { kOwner } from '../internal/owner.js';
import { Socket } from '../net/socket.js';
import { http2Error } from './errors.js';

/** How long a peer may stay silent after a graceful close. */
const LINGER_MS = 30_000;
/** How long it has to take our last frames after any other. */
const LAST_FRAMES_MS = 1000;
const SESSION_METHODS = new Set(['setTimeout', 'ref', 'unref']);
const FORBIDDEN = new Set(
  'destroy emit end pause read resume write setEncoding setKeepAlive setNoDelay'.split(' '),
);

const claimed = new WeakSet();

/** A socket whose handle the native session can consume. */
export function claimSocket(duplex) {
  if (claimed.has(duplex)) throw http2Error('SOCKET_BOUND');
  claimed.add(duplex);
  const hasOwnHandle = duplex._handle instanceof StreamHandle && duplex._handle[kOwner] === duplex;
  const isNative = duplex instanceof Socket && (hasOwnHandle || duplex.connecting);
  return isNative ? duplex : new (load('tls/stream-socket.js').JSStreamSocket)(duplex);
}

/** Gives the handle, with whatever the socket had read already put back in front. */
export function takeHandle(socket) {
  socket.setNoDelay();
  socket.disableRenegotiation?.();
  if (socket.readableLength > 0) socket._handle.unread(socket.read(socket.readableLength));
  return socket._handle;
}

/** After a graceful close the peer closes too. Otherwise only our own last frames are waited for. */
export function releaseSocket(socket, isGraceful) {
  const destroy = () => socket.destroy();
  if (socket.connecting || socket.secureConnecting) return destroy();
  // Closing with input unread would reset the connection, and the peer might lose our GOAWAY.
  socket.resume();
  if (isGraceful) return socket.setTimeout(LINGER_MS, destroy).end();
  const deadline = globalTimers.setTimeout(destroy, LAST_FRAMES_MS).unref();
  socket.once('close', () => globalTimers.clearTimeout(deadline));
  socket.end(() => globalTimers.setImmediate(destroy));
}

/** Reads a property for a view of `owner`, whose methods must not get the view for `this`. */
export function lend(owner, name) {
  const value = owner[name];
  return typeof value === 'function' && name !== 'constructor' ? value.bind(owner) : value;
}

/** `session.socket`: the socket, without what would disturb the protocol. */
export function viewSocket(connection) {
  const ownerOf = (name) => {
    if (SESSION_METHODS.has(name)) return connection.session;
    if (FORBIDDEN.has(name)) throw http2Error('NO_SOCKET_MANIPULATION');
    if (connection.isDestroyed) throw http2Error('SOCKET_UNBOUND');
    return connection.socket;
  };
  return new Proxy(connection.socket, {
    get: (_socket, name) => lend(ownerOf(name), name),
    set: (_socket, name, value) => Reflect.set(ownerOf(name), name, value),
    getPrototypeOf: () => Object.getPrototypeOf(ownerOf()),
  });
}
