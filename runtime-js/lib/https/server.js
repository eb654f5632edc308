// https.Server: an HTTP server on TLS connections.

import {
  adoptServerOptions,
  connectionListener,
  prepareToClose,
  serverArguments,
  serverMethods,
  trackConnections,
} from '../http/server/server.js';
import { Server as TlsServer } from '../tls/server.js';

function reportHandshakeError(error, socket) {
  if (!this.emit('clientError', error, socket)) socket.destroy(error);
}

export function Server(first, second) {
  if (!(this instanceof Server)) return new Server(first, second);
  const [options, requestListener] = serverArguments(first, second);
  const protocols = options.ALPNProtocols || options.ALPNCallback ? {} : { ALPNProtocols: ['http/1.1'] };
  adoptServerOptions(this, options);
  TlsServer.call(this, { noDelay: true, ...options, ...protocols }, connectionListener);
  if (requestListener) this.on('request', requestListener);
  this.on('tlsClientError', reportHandshakeError);
  this.on('listening', trackConnections);
}

Object.setPrototypeOf(Server.prototype, TlsServer.prototype);
Object.setPrototypeOf(Server, TlsServer);

Object.assign(Server.prototype, serverMethods, {
  close(callback) {
    prepareToClose(this);
    return TlsServer.prototype.close.call(this, callback);
  },
});
