// node:tls.

import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';
import { getCACertificates, setDefaultCACertificates } from './authorities.js';
import { convertALPNProtocols } from './protocols.js';
import { settings as tls } from './settings.js';

Object.assign(tls, {
  getCACertificates,
  setDefaultCACertificates,
  convertALPNProtocols,

  connect: function connect(...args) {
    return load('tls/connect.js').connect(...args);
  },

  createServer: function createServer(options, onSecureConnection) {
    return new tls.Server(options, onSecureConnection);
  },
});

Object.defineProperty(tls, 'rootCertificates', { enumerable: true, get: () => getCACertificates('bundled') });
defineLazyExports(tls, 'tls/context.js', ['getCiphers', 'createSecureContext', 'SecureContext']);
defineLazyExports(tls, 'tls/socket.js', ['TLSSocket']);
defineLazyExports(tls, 'tls/server.js', ['Server']);

export default tls;
