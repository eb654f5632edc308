// tls.Server.

import { codedError, invalidArgType, notImplemented } from '../internal/errors.js';
import { validateFunction, validateNumber, validateObject } from '../internal/validators.js';
import { connectionReset } from '../net/errors.js';
import { Server as NetServer } from '../net/server.js';
import { createSecureContext, SecureContext } from './context.js';
import { kTls, peerFault } from './handshake.js';
import { warnOfSocketOptions } from './ignored.js';
import { convertALPNProtocols } from './protocols.js';
import { TLSSocket } from './socket.js';

const DEFAULT_HANDSHAKE_TIMEOUT_MS = 120_000;
const kHandshakeTimeout = Symbol('handshakeTimeout');

/** A test for the names that `pattern` covers. A `*` stands for any part of one label. */
function namePattern(pattern) {
  const pieces = pattern.split('*').map((piece) => piece.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${pieces.join('[^.]*')}$`, 'i');
}

function verifyClient(socket) {
  if (!socket._requestCert) return;
  const fault = peerFault(socket);
  socket.authorized = !fault;
  if (!fault) return;
  socket.authorizationError = fault.code;
  if (socket._rejectUnauthorized) socket.destroy();
}

/** Until the handshake is over, whatever ends the socket is the server's 'tlsClientError', once. */
function superviseHandshake(server, socket) {
  let hasReported = false;
  const report = (error) => {
    if (hasReported) return;
    hasReported = true;
    server.emit('tlsClientError', error, socket);
  };
  const onClose = () => report(connectionReset('socket hang up'));
  const onEnd = () => socket.destroy();
  // A deadline, not an idle timeout, so that a peer cannot hold on by sending a byte at a time.
  const expire = () =>
    socket.destroy(codedError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
  const deadline = setTimeout(expire, server[kHandshakeTimeout]).unref();
  const stopClock = () => clearTimeout(deadline);
  socket.on('error', report).on('end', onEnd).on('close', onClose).on('close', stopClock);

  socket[kTls].verify = verifyClient;
  socket[kTls].announce = () => {
    stopClock();
    socket.off('error', report).off('end', onEnd).off('close', onClose).off('close', stopClock);
    socket[kTls].announce = undefined;
    if (server.pauseOnConnect) socket.pause();
    server.emit('secureConnection', socket);
  };
}

function secureConnection(plain) {
  const { requestCert, rejectUnauthorized, ALPNProtocols, ALPNCallback, highWaterMark } = this;
  const socket = new TLSSocket(plain, {
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    SNICallback: this._SNICallback,
    requestCert,
    rejectUnauthorized,
    ALPNProtocols,
    ALPNCallback,
    highWaterMark,
  });
  socket.server = this;
  if (this.listenerCount('keylog') > 0) socket.on('keylog', (line) => this.emit('keylog', line, socket));
  superviseHandshake(this, socket);
}

export function Server(first, second) {
  if (!(this instanceof Server)) return new Server(first, second);
  const [options, onSecureConnection] = typeof first === 'function' ? [{}, first] : [first ?? {}, second];
  if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
  const { ALPNProtocols, ALPNCallback, SNICallback, handshakeTimeout } = options;
  if (ALPNCallback && ALPNProtocols) {
    const message = 'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive';
    throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS', message);
  }
  if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (options.pskCallback) throw notImplemented('The TLS option "pskCallback"');
  warnOfSocketOptions(options);
  this[kHandshakeTimeout] = handshakeTimeout || DEFAULT_HANDSHAKE_TIMEOUT_MS;
  validateNumber(this[kHandshakeTimeout], 'options.handshakeTimeout');

  this._contexts = [];
  this._SNICallback =
    SNICallback ??
    ((name, callback) => callback(null, this._contexts.findLast(([pattern]) => pattern.test(name))?.[1]));
  this.requestCert = options.requestCert === true;
  this.rejectUnauthorized = options.rejectUnauthorized !== false;
  this.ALPNCallback = ALPNCallback;
  convertALPNProtocols(ALPNProtocols, this);
  Server.prototype.setSecureContext.call(this, options);
  NetServer.call(this, options, secureConnection);
  if (onSecureConnection) this.on('secureConnection', onSecureConnection);
}

Object.setPrototypeOf(Server.prototype, NetServer.prototype);
Object.setPrototypeOf(Server, NetServer);

const kRejection = Symbol.for('nodejs.rejection');

Object.assign(Server.prototype, {
  setSecureContext(options) {
    validateObject(options, 'options');
    this._sharedCreds = createSecureContext(options);
    const { key, cert, ca } = options;
    Object.assign(this, { key, cert, ca });
  },

  addContext(servername, context) {
    if (!servername) {
      throw codedError(
        Error,
        'ERR_TLS_REQUIRED_SERVER_NAME',
        '"servername" is required parameter for Server.addContext',
      );
    }
    this._contexts.push([
      namePattern(servername),
      context instanceof SecureContext ? context : createSecureContext(context),
    ]);
  },

  getTicketKeys() {
    throw notImplemented('server.getTicketKeys()');
  },

  setTicketKeys() {
    throw notImplemented('server.setTicketKeys()');
  },

  [kRejection](error, event, socket) {
    if (event === 'secureConnection') socket.destroy(error);
    else NetServer.prototype[kRejection].call(this, error, event, socket);
  },
});
