// `Http2SecureServer`: HTTP/2 for the clients that choose it in the TLS handshake, and perhaps HTTP/1.1 for the rest.

import { load } from 'native:loader';
import { globalTimers } from 'native:timers';
import { Server as TlsServer } from '../tls/server.js';
import { sessionOptions } from './options.js';
import { acceptSession, closeSessions, prepareServer, serverMethods } from './server.js';
import { kOptions } from './symbols.js';

const UNKNOWN_PROTOCOL_TIMEOUT_MS = 10_000;
const REFUSAL = `HTTP/1.0 403 Forbidden\r
Content-Type: text/plain\r
\r
Missing ALPN Protocol, expected \`h2\` to be available.
If this is a HTTP request: The server was not configured with the \`allowHTTP1\` option or a listener for the \`unknownProtocol\` event.
`;

function refuse(socket, timeout = UNKNOWN_PROTOCOL_TIMEOUT_MS) {
  const deadline = globalTimers.setTimeout(() => socket.destroy(), timeout).unref();
  socket.once('close', () => globalTimers.clearTimeout(deadline));
  // A client that resets the connection in answer is no fault of the server's.
  socket
    .on('error', () => {})
    .resume()
    .end(REFUSAL);
}

function chooseProtocol(socket) {
  const { allowHTTP1, unknownProtocolTimeout } = this[kOptions];
  if (socket.alpnProtocol !== false && socket.alpnProtocol !== 'http/1.1') acceptSession(this, socket);
  else if (allowHTTP1 === true) load('http/server/server.js').connectionListener.call(this, socket);
  else if (!this.emit('unknownProtocol', socket)) refuse(socket, unknownProtocolTimeout);
}

function reportHandshakeError(error, socket) {
  if (!this.emit('clientError', error, socket)) socket.destroy(error);
}

export class Http2SecureServer extends TlsServer {
  constructor(given, onRequest) {
    const options = sessionOptions(given);
    const { allowHTTP1, Http1IncomingMessage, Http1ServerResponse, http1Options } = options;
    if (!options.ALPNCallback) {
      const own = Array.isArray(options.ALPNProtocols) ? options.ALPNProtocols : [];
      options.ALPNProtocols = [...new Set(['h2', ...(allowHTTP1 === true ? ['http/1.1'] : []), ...own])];
    }
    super(options, chooseProtocol);
    if (allowHTTP1 === true) {
      const classes = { IncomingMessage: Http1IncomingMessage, ServerResponse: Http1ServerResponse };
      load('http/server/server.js').adoptServerOptions(this, { ...options, ...classes, ...http1Options });
      this.on('listening', load('http/server/server.js').trackConnections);
    }
    this.on('tlsClientError', reportHandshakeError);
    prepareServer(this, options, onRequest);
  }

  closeIdleConnections() {
    if (this[kOptions].allowHTTP1 === true)
      load('http/server/server.js').serverMethods.closeIdleConnections.call(this);
  }

  close(callback) {
    if (this[kOptions].allowHTTP1 === true) load('http/server/server.js').prepareToClose(this);
    super.close(callback);
    closeSessions(this);
    return this;
  }
}

Object.assign(Http2SecureServer.prototype, serverMethods);
