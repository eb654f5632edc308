// node:http2. Each half is loaded when it is first used, since many packages import the module only to read its
// constants or to tell its messages from those of HTTP/1.1.

import * as binding from 'native:http2';
import { load } from 'native:loader';
import { notImplemented } from '../internal/errors.js';
import { defineLazyExports } from '../internal/lazy.js';
import { constants } from './constants.js';
import { getDefaultSettings, getPackedSettings, getUnpackedSettings } from './settings.js';
import { sensitiveHeaders } from './symbols.js';

function requireProtocol() {
  if (!binding.Session) throw notImplemented('HTTP/2 without the "http2" feature');
}

function connect(authority, options, listener) {
  requireProtocol();
  return load('http2/client.js').connect(authority, options, listener);
}

const connectAndWait = (authority, options) =>
  new Promise((resolve, reject) => {
    const session = connect(authority, options, () => resolve(session.off('error', reject)));
    session.once('error', reject);
  });

Object.defineProperty(connect, Symbol.for('nodejs.util.promisify.custom'), {
  value: Object.defineProperty(connectAndWait, 'name', { value: 'connect' }),
});

function createServer(options, onRequest) {
  requireProtocol();
  return new (load('http2/server.js').Http2Server)(options, onRequest);
}

function createSecureServer(options, onRequest) {
  requireProtocol();
  return new (load('http2/secure-server.js').Http2SecureServer)(options, onRequest);
}

function performServerHandshake(socket, options) {
  requireProtocol();
  return load('http2/server.js').performServerHandshake(socket, options);
}

const http2 = {
  connect,
  constants,
  createServer,
  createSecureServer,
  getDefaultSettings,
  getPackedSettings,
  getUnpackedSettings,
  performServerHandshake,
  sensitiveHeaders,
};

defineLazyExports(http2, 'http2/compat/request.js', ['Http2ServerRequest']);
defineLazyExports(http2, 'http2/compat/response.js', ['Http2ServerResponse']);

export default http2;
