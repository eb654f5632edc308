// tls.Server.

import * as binding from 'native:tls';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType } from '../internal/errors.js';
import {
  validateBoolean,
  validateBuffer,
  validateFunction,
  validateNumber,
  validateObject,
  validateString,
} from '../internal/validators.js';
import { connectionReset } from '../net/errors.js';
import { Server as NetServer } from '../net/server.js';
import { createSecureContext, SecureContext } from './context.js';
import { peerFault, requireTls } from './errors.js';
import { convertALPNProtocols } from './protocols.js';
import { TLSSocket } from './socket.js';
import { kTls } from './state.js';

const DEFAULT_HANDSHAKE_TIMEOUT_MS = 120_000;
const kHandshakeTimeout = Symbol('handshakeTimeout');
/** The options that a server only passes on to its sockets. */
const kSocketOptions = Symbol('socketOptions');

/** The options of its context that a server shows as properties. */
const SHOWN_OPTIONS =
  `pfx key passphrase cert ca minVersion maxVersion secureProtocol crl sigalgs ciphers ecdhCurve
  dhparam honorCipherOrder secureOptions sessionIdContext`.split(/\s+/);
const OTHER_OPTIONS = `allowPartialTrustChain sessionTimeout ticketKeys clientCertEngine privateKeyEngine
  privateKeyIdentifier`.split(/\s+/);

/** A test for the names that `pattern` covers. A `*` stands for any part of one label. */
function namePattern(pattern) {
  const pieces = pattern.split('*').map((piece) => piece.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${pieces.join('[^.]*')}$`, 'i');
}

function verifyClient(socket) {
  if (!socket._requestCert) return;
  const fault = peerFault(socket._handle);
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
    socket._releaseControl();
    if (server.pauseOnConnect) socket.pause();
    server.emit('secureConnection', socket);
  };
}

function contextForName(name, callback) {
  callback(null, this.server._contexts.findLast(([pattern]) => pattern.test(name))?.[1]);
}

function secureConnection(plain) {
  const { requestCert, rejectUnauthorized, ALPNProtocols, ALPNCallback, highWaterMark, _SNICallback } = this;
  const socket = new TLSSocket(plain, {
    ...this[kSocketOptions],
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    // With nothing to choose from, the handshake need not pause.
    SNICallback: _SNICallback === contextForName && this._contexts.length === 0 ? undefined : _SNICallback,
    requestCert,
    rejectUnauthorized,
    ALPNProtocols,
    ALPNCallback,
    highWaterMark,
  });
  superviseHandshake(this, socket);
}

export function Server(first, second) {
  if (!(this instanceof Server)) return new Server(first, second);
  const [options, onSecureConnection] = typeof first === 'function' ? [{}, first] : [first ?? {}, second];
  if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
  const {
    ALPNProtocols,
    ALPNCallback,
    SNICallback,
    handshakeTimeout,
    pskCallback,
    pskIdentityHint,
    enableTrace,
  } = options;
  if (ALPNCallback && ALPNProtocols) {
    const message = 'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive';
    throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS', message);
  }
  if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback) validateFunction(ALPNCallback, 'options.ALPNCallback');
  if (pskCallback) validateFunction(pskCallback, 'options.pskCallback');
  if (pskIdentityHint) validateString(pskIdentityHint, 'options.pskIdentityHint');
  validateBoolean(enableTrace ?? false, 'options.enableTrace');
  this[kSocketOptions] = { pskCallback, pskIdentityHint, enableTrace };
  this[kHandshakeTimeout] = handshakeTimeout || DEFAULT_HANDSHAKE_TIMEOUT_MS;
  validateNumber(this[kHandshakeTimeout], 'options.handshakeTimeout');

  this._contexts = [];
  this._SNICallback = SNICallback || contextForName;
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
    requireTls();
    // Read by name, since they may be inherited.
    const given = Object.fromEntries(
      [...SHOWN_OPTIONS, ...OTHER_OPTIONS].map((name) => [name, options[name]]),
    );
    given.honorCipherOrder = options.honorCipherOrder === undefined || Boolean(options.honorCipherOrder);
    // Programs that share a store of sessions must not resume each other's.
    given.sessionIdContext ||= binding.toSessionIdContext(process.argv.join(' '));
    this._sharedCreds = createSecureContext(given);
    for (const name of SHOWN_OPTIONS) this[name] = given[name];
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
    return this._sharedCreds.context.getTicketKeys();
  },

  setTicketKeys(keys) {
    validateBuffer(keys);
    this._sharedCreds.context.setTicketKeys(keys);
  },

  /** The workers of a cluster take the ticket keys of the first to listen, so that any can resume a session. */
  _getServerData() {
    return { ticketKeys: this.getTicketKeys().toString('hex') };
  },

  _setServerData({ ticketKeys }) {
    this.setTicketKeys(Buffer.from(ticketKeys, 'hex'));
  },

  [kRejection](error, event, socket) {
    if (event === 'secureConnection') socket.destroy(error);
    else NetServer.prototype[kRejection].call(this, error, event, socket);
  },
});
