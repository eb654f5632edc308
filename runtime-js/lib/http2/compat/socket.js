// `request.socket`: the connection's addresses and TLS facts, with the life and the events of one stream.

import { http2Error } from '../errors.js';
import { lend } from '../transport.js';

const OF_STREAM = new Set(['on', 'once', 'end', 'emit', 'destroy', 'writable', 'readable', 'destroyed']);
const FORBIDDEN = new Set(['write', 'read', 'pause', 'resume']);

function createView(exchange) {
  const { stream, connection } = exchange;
  const ownerOf = (name) => {
    if (FORBIDDEN.has(name)) throw http2Error('NO_SOCKET_MANIPULATION');
    if (OF_STREAM.has(name) || stream.destroyed) return stream;
    return name === 'setTimeout' ? connection.session : connection.socket;
  };
  return new Proxy(stream, {
    get(_stream, name) {
      if (name === 'readable') return !stream.destroyed && exchange.request.readable;
      return lend(ownerOf(name), name);
    },
    set: (_stream, name, value) => Reflect.set(ownerOf(name), name, value),
    has: (_stream, name) => name in stream || name in ownerOf(),
    getPrototypeOf: () => Object.getPrototypeOf(ownerOf()),
  });
}

export function socketOf(exchange) {
  exchange.socketView ??= createView(exchange);
  return exchange.socketView;
}
