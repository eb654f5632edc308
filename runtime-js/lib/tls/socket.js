// tls.TLSSocket.

import { requireBuiltin } from 'native:loader';
import { StreamHandle } from 'native:net';
import * as binding from 'native:tls';
import { codedError, invalidArgType, notImplemented } from '../internal/errors.js';
import {
  validateBuffer,
  validateFunction,
  validateInt32,
  validateString,
  validateUint32,
} from '../internal/validators.js';
import { adopt } from '../net/handle.js';
import { Socket } from '../net/socket.js';
import { toCertificateObject, toLinkedChain } from './certificate.js';
import { describeCipher } from './ciphers.js';
import { contextOf, createSecureContext } from './context.js';
import { beginHandshake, kTls, peerFault } from './handshake.js';
import { warnOfSocketOptions } from './ignored.js';
import { protocolNames } from './protocols.js';
import { handleOver } from './transport.js';

function readSettings(options) {
  const { isServer, SNICallback, ALPNCallback, ALPNProtocols } = options;
  if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback) validateFunction(ALPNCallback, 'options.ALPNCallback');
  if (options.pskCallback) throw notImplemented('The TLS option "pskCallback"');
  warnOfSocketOptions(options);
  const context = contextOf(options.secureContext ?? createSecureContext(options));
  return {
    isServer: Boolean(isServer),
    context,
    protocols: protocolNames(ALPNProtocols),
    SNICallback,
    ALPNCallback,
  };
}

export function TLSSocket(stream, given) {
  if (!(this instanceof TLSSocket)) return new TLSSocket(stream, given);
  const options = { ...given };
  if (stream && (typeof stream.on !== 'function' || typeof stream.write !== 'function')) {
    throw invalidArgType('socket', 'Duplex', stream);
  }
  this[kTls] = readSettings(options);
  this._tlsOptions = options;
  this._secureEstablished = false;
  this._requestCert = Boolean(options.requestCert) || !options.isServer;
  this._rejectUnauthorized = Boolean(options.rejectUnauthorized);
  this.secureConnecting = true;
  this.servername = options.isServer ? null : options.servername || null;
  this.alpnProtocol = null;
  this.authorized = false;
  this.authorizationError = null;
  this.encrypted = true;

  const { highWaterMark, signal, blockList, noDelay, keepAlive, keepAliveInitialDelay, typeOfService } =
    options;
  const allowHalfOpen = stream ? stream.allowHalfOpen : options.allowHalfOpen;
  const onread = stream ? undefined : options.onread;
  Socket.call(this, {
    allowHalfOpen,
    highWaterMark,
    signal,
    onread,
    blockList,
    noDelay,
    keepAlive,
    keepAliveInitialDelay,
    typeOfService,
  });
  if (stream) this._parent = stream;
  if (this.destroyed) return;

  adopt(this, stream ? handleOver(stream, this) : new StreamHandle(options.path ? 'pipe' : 'tcp'));
  this._handle.beginTls();
  beginHandshake(this);
  if (stream?.connecting) {
    this.connecting = true;
    stream.once('connect', () => {
      this.connecting = false;
      this.emit('connect');
    });
  }
  if (stream && !options.pauseOnConnect) this.read(0);
}

Object.setPrototypeOf(TLSSocket.prototype, Socket.prototype);
Object.setPrototypeOf(TLSSocket, Socket);

const sessionOf = (socket) => socket._handle && binding.describeSession(socket._handle);

const toX509 = (der) => der && new (requireBuiltin('crypto').X509Certificate)(der);

const refuse = (method) => () => {
  throw notImplemented(`tlsSocket.${method}()`);
};

Object.assign(TLSSocket.prototype, {
  connect(...args) {
    Socket.prototype.connect.apply(this, args);
    // Connecting anew makes a new handle, which must not be left in the clear.
    if (this._handle && !this._handle.ontls) beginHandshake(this);
    return this;
  },

  _destroy(error, callback) {
    Socket.prototype._destroy.call(this, error, callback);
    this._parent?.destroy();
  },

  /** Runs a client's handshake, which starts unasked here. Packages that upgrade a socket call it. */
  _start() {},

  getPeerCertificate(detailed) {
    if (!this._handle) return null;
    const chain = binding.peerChain(this._handle, detailed ? this[kTls].context.trust : undefined);
    if (chain.length === 0) return {};
    return detailed ? toLinkedChain(chain) : toCertificateObject(chain[0]);
  },

  getCertificate() {
    if (!this._handle) return null;
    const der = binding.ownCertificate(this[kTls].context.native);
    return der ? toCertificateObject(der) : {};
  },

  getPeerX509Certificate() {
    return toX509(this._handle ? binding.peerChain(this._handle)[0] : undefined);
  },

  getX509Certificate() {
    return toX509(binding.ownCertificate(this[kTls].context.native));
  },

  getCipher() {
    const session = sessionOf(this);
    return session && (session.cipher ? describeCipher(session.cipher) : undefined);
  },

  getProtocol() {
    const session = sessionOf(this);
    return session && (session.version ?? 'TLSv1.3');
  },

  getEphemeralKeyInfo() {
    if (!this._handle || this[kTls].isServer) return null;
    const [name, size] =
      { X25519: ['X25519', 253], secp256r1: ['prime256v1', 256], secp384r1: ['secp384r1', 384] }[
        sessionOf(this).curve
      ] ?? [];
    return name ? { type: 'ECDH', name, size } : {};
  },

  isSessionReused() {
    return sessionOf(this)?.isResumed ?? null;
  },

  // A client keeps no session, and these say so as they do in Node before there is one.
  getSession() {},
  getTLSTicket() {},

  exportKeyingMaterial(length, label, context) {
    validateUint32(length, 'length', 1);
    validateString(label, 'label');
    if (context !== undefined) validateBuffer(context, 'context');
    if (!this._secureEstablished || !this._handle) {
      throw codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');
    }
    return binding.exportKeyingMaterial(this._handle, length, label, context);
  },

  setKeyCert(context) {
    this[kTls].context = contextOf(context?.context ? context : createSecureContext(context));
  },

  /** Renegotiation is always refused, so there is nothing to turn off. */
  disableRenegotiation() {},

  setMaxSendFragment(size) {
    validateInt32(size, 'size');
    return false;
  },

  renegotiate: refuse('renegotiate'),
  enableTrace: refuse('enableTrace'),
  getFinished: refuse('getFinished'),
  getPeerFinished: refuse('getPeerFinished'),
  getSharedSigalgs: refuse('getSharedSigalgs'),
});

// Database drivers that upgrade a socket themselves ask `socket.ssl.verifyError()`.
Object.defineProperty(TLSSocket.prototype, 'ssl', {
  configurable: true,
  get() {
    return this._handle ? { verifyError: () => peerFault(this) } : null;
  },
});
