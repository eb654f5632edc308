// What the parts of a UDP socket share.

import { requireBuiltin } from 'native:loader';
import { codedError } from '../internal/errors.js';

export const kState = Symbol('state');

/** The stages of binding, and of connecting. */
export const NOT_STARTED = 0;
export const UNDER_WAY = 1;
export const DONE = 2;

export const alreadyConnected = () => codedError(Error, 'ERR_SOCKET_DGRAM_IS_CONNECTED', 'Already connected');

export const notConnected = () => codedError(Error, 'ERR_SOCKET_DGRAM_NOT_CONNECTED', 'Not connected');

/** The socket's handle. Throws once the socket is closed. */
export function openHandle(socket) {
  const { handle } = socket[kState];
  if (!handle) throw codedError(Error, 'ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running');
  return handle;
}

/** Looks `host` up, and calls `callback(error, ip)` unless the socket has closed by then. */
export function resolveHost(socket, host, callback) {
  const state = socket[kState];
  const [family, loopback] = socket.type === 'udp6' ? [6, '::1'] : [4, '127.0.0.1'];
  const lookup = state.lookup ?? requireBuiltin('dns').lookup;
  lookup(host || loopback, family, (error, ip) => state.handle && callback(error, ip));
}

/** Runs `action` once the socket is bound, and binds it to any port if nobody has asked to. */
export function whenBound(socket, action) {
  const state = socket[kState];
  if (state.binding === NOT_STARTED) socket.bind({ port: 0, exclusive: true });
  if (state.binding === DONE) action();
  else waitForBind(socket, action);
}

/** Holds `action` until 'listening'. It is dropped if the bind fails. */
export function waitForBind(socket, action) {
  const state = socket[kState];
  if (!state.waiting) {
    state.waiting = [];
    socket.once('listening', runWaiting);
  }
  state.waiting.push(action);
}

function runWaiting() {
  const { waiting } = this[kState];
  this[kState].waiting = undefined;
  for (const action of waiting) action();
}

/** Returns the socket to the unbound stage, and reports why. */
export function failBind(socket, error) {
  const state = socket[kState];
  state.binding = NOT_STARTED;
  state.waiting = undefined;
  socket.removeListener('listening', runWaiting).removeListener('listening', state.onListening);
  socket.emit('error', error);
}
