// What a server does when something happens to one of its sockets. In each listener `this` is the socket.

import { finish, pause, release, resume } from 'native:http';
import { codedError } from '../../internal/errors.js';
import { debug } from '../debug.js';
import { notifyDrain } from '../outgoing/wire.js';
import { feed } from '../parser.js';
import { STATUS_CODES } from '../status-codes.js';
import { kConnection } from '../symbols.js';

const STATUS_FOR_ERROR = new Map([
  ['HPE_HEADER_OVERFLOW', 431],
  ['HPE_CHUNK_EXTENSIONS_OVERFLOW', 413],
  ['ERR_HTTP_REQUEST_TIMEOUT', 408],
]);

function ignore() {}

/** Reports a fault of the peer or of the socket. By default the peer is told, if it can be, and dropped. */
export function failConnection({ server, socket }, error) {
  debug?.('SERVER connection failed: %s', error?.message);
  socket.removeListener('error', listeners.error);
  if (!socket.listeners('error').includes(ignore)) socket.on('error', ignore);
  if (server.emit('clientError', error, socket)) return;
  if (socket.writable && !socket._httpMessage?._headerSent) {
    const status = STATUS_FOR_ERROR.get(error.code) ?? 400;
    socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, 'latin1');
  }
  socket.destroy(error);
}

const listeners = {
  data(chunk) {
    feed(this[kConnection].reader, this[kConnection], chunk);
  },

  end() {
    const connection = this[kConnection];
    if (!finish(connection.reader, connection)) return;
    if (connection.server.httpAllowHalfOpen && connection.lastResponse) connection.lastResponse._last = true;
    else this.end();
  },

  error(error) {
    failConnection(this[kConnection], error);
  },

  close() {
    this[kConnection].abort();
  },

  drain() {
    this[kConnection].countBacklog(0);
    notifyDrain(this._httpMessage);
  },

  timeout() {
    const { incoming, server } = this[kConnection];
    const watchers = [incoming && !incoming.complete ? incoming : null, this._httpMessage, server];
    if (watchers.filter((watcher) => watcher?.emit('timeout', this)).length === 0) this.destroy();
  },

  pause() {
    pause(this[kConnection].reader);
  },

  resume() {
    if (this._paused) this.pause();
    else if (this.readableFlowing) resume(this[kConnection].reader);
  },

  /** A program that listens for the raw bytes must get them, so they go through the stream again. */
  newListener(event) {
    if (event === 'data') release(this[kConnection].reader);
  },
};

const EVENTS = Object.keys(listeners);

function refuseEncoding() {
  const message = 'Changing the socket encoding is not allowed per RFC7230 Section 3.';
  throw codedError(Error, 'ERR_HTTP_SOCKET_ENCODING', message);
}

export function watchSocket(socket) {
  for (let i = 0; i < EVENTS.length; i++) socket.on(EVENTS[i], listeners[EVENTS[i]]);
  socket.setEncoding = refuseEncoding;
}

export function unwatchSocket(socket) {
  for (const event of EVENTS) socket.removeListener(event, listeners[event]);
  delete socket.setEncoding;
}
