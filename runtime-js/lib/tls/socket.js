// tls.TLSSocket.

import { StreamHandle } from 'native:net';
import * as binding from 'native:tls';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType } from '../internal/errors.js';
import {
  validateBoolean,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
} from '../internal/validators.js';
import { adopt } from '../net/handle.js';
import { plainWrites, Socket } from '../net/socket.js';
import { contextOf, createSecureContext } from './context.js';
import './handle.js';
import { beginHandshake } from './handshake.js';
import { protocolList } from './protocols.js';
import { factMethods } from './socket-facts.js';
import { kTls } from './state.js';
import { handleOver } from './transport.js';

function sessionBytes(session) {
  if (typeof session === 'string') return Buffer.from(session, 'latin1');
  if (ArrayBuffer.isView(session)) return session;
  throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Session must be a buffer');
}

function readSettings(options) {
  const { isServer, SNICallback, ALPNCallback, ALPNProtocols, pskCallback, enableTrace, session } = options;
  if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback) validateFunction(ALPNCallback, 'options.ALPNCallback');
  if (pskCallback) validateFunction(pskCallback, 'pskCallback');
  validateBoolean(enableTrace ?? false, 'options.enableTrace');
  const context = contextOf(options.secureContext || options.credentials || createSecureContext(options));
  if (!context) throw codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
  return {
    isServer: Boolean(isServer),
    context,
    protocols: protocolList(ALPNProtocols),
    session: session ? sessionBytes(session) : undefined,
    ALPNCallback,
    pskCallback,
    unsavedSessions: 0,
    verify: undefined,
    announce: undefined,
    earlySession: undefined,
  };
}

/** Secrets and sessions are reported only for a listener, and a client that somebody waits for starts unasked. */
function onNewListener(event) {
  if (!this._handle) return;
  if (event === 'keylog') binding.logKeys(this._handle);
  else if (event === 'session' && !this[kTls].isServer) binding.reportSessions(this._handle);
  else if (event === 'secure') this._start();
}

/** Packages read `ssl` and the handle's other properties, which in Node belong to a handle of TLS's own. */
function secureHandle(socket) {
  const handle = socket._handle;
  handle.beginTls();
  handle.handshakes = 0;
  handle._secureContext = socket._tlsOptions.secureContext ?? { context: socket[kTls].context };
  socket.ssl = handle;
  beginHandshake(socket);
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
  this._controlReleased = false;
  this._requestCert = Boolean(options.requestCert) || !options.isServer;
  this._rejectUnauthorized = Boolean(options.rejectUnauthorized);
  this._SNICallback = options.SNICallback ?? null;
  this.secureConnecting = true;
  this.servername = options.isServer ? null : options.servername || null;
  this.alpnProtocol = null;
  this.authorized = false;
  this.authorizationError = null;
  this.encrypted = true;
  this.ssl = null;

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
  if (stream instanceof Socket) this._parent = stream;
  if (options.server) this.server = options.server;
  this.on('error', this._tlsError);
  if (this.destroyed) {
    stream?.destroy();
    return;
  }

  adopt(this, this._wrapHandle(stream, stream ? (stream._handle ?? null) : undefined));
  secureHandle(this);
  if (stream?.timeout && stream._handle === this._handle) {
    // The plain socket's timeout stays its own.
    this._handle?.setTimeout(0);
    stream.setTimeout(stream.timeout);
  }
  // Nobody can reach a server's socket before its secrets are made.
  if (!options.server) this.on('newListener', onNewListener);
  if (stream?.connecting) {
    this.connecting = true;
    stream.once('connect', () => {
      this.connecting = false;
      this.emit('connect');
    });
  }
  if (this._handle?._parentWrap && !options.pauseOnConnect) this.read(0);
}

Object.setPrototypeOf(TLSSocket.prototype, Socket.prototype);
Object.setPrototypeOf(TLSSocket, Socket);

Object.assign(TLSSocket.prototype, factMethods, {
  connect(...args) {
    Socket.prototype.connect.apply(this, args);
    // Connecting anew makes a new handle, which must not be left in the clear.
    if (this._handle && !this._handle.ontls) secureHandle(this);
    this._start();
    return this;
  },

  /** The handle to run over. Mocking libraries pass no `streamHandle`, to keep TLS off a stream that they serve. */
  _wrapHandle(stream, streamHandle) {
    if (streamHandle !== undefined) return handleOver(stream, this);
    return new StreamHandle(this._tlsOptions.path ? 'pipe' : 'tcp');
  },

  /** On Node no write over TLS is done at once, so programs count on a large one to ask for a pause. */
  _write(chunk, encoding, callback) {
    const isLarge = chunk.length >= this.writableHighWaterMark;
    const done = isLarge ? (error) => process.nextTick(callback, error) : callback;
    Socket.prototype._write.call(this, chunk, encoding, done);
  },

  /** The end goes out after the handshake, which may never finish, so 'finish' does not wait for it. */
  _final(callback) {
    if (this._secureEstablished || this.connecting) return Socket.prototype._final.call(this, callback);
    Socket.prototype._final.call(this, () => {});
    callback();
  },

  /** A socket that has ended with nothing to send gives up on a handshake that stalls. */
  _onTimeout() {
    Socket.prototype._onTimeout.call(this);
    if (!this._secureEstablished && this.writableEnded && this.writableLength === 0) this.destroy();
  },

  _destroy(error, callback) {
    const plain = this._handle?._parentWrap;
    this.ssl = null;
    Socket.prototype._destroy.call(this, error, callback);
    plain?.destroy();
  },

  /** The session is part of the handle, so the two end together. */
  _destroySSL() {
    this.destroy();
  },

  /** Has a client say hello. So does a write, or a listener for 'secure'. */
  _start() {
    this._handle?.startHandshake();
  },

  /** Until `_releaseControl`, an error goes to '_tlsError' and needs no listener. */
  _tlsError(error) {
    this.emit('_tlsError', error);
  },

  _releaseControl() {
    if (this._controlReleased) return false;
    this._controlReleased = true;
    this.off('error', this._tlsError);
    return true;
  },

  setServername(name) {
    validateString(name, 'name');
    if (this[kTls].isServer) {
      throw codedError(Error, 'ERR_TLS_SNI_FROM_SERVER', 'Cannot issue SNI from a TLS server-side socket');
    }
    if (this._handle) binding.setServername(this._handle, name);
  },

  setSession(session) {
    const bytes = sessionBytes(session);
    if (this._handle) binding.setSession(this._handle, bytes);
  },

  setKeyCert(given) {
    this[kTls].context = contextOf(given) ?? createSecureContext(given).context;
    if (this._handle) binding.adoptIdentity(this._handle, this[kTls].context);
  },

  setMaxSendFragment(size) {
    validateInt32(size, 'size');
    return Boolean(this._handle && binding.setMaxSendFragment(this._handle, size));
  },

  renegotiate(options, callback) {
    validateObject(options, 'options');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (!this._handle) return undefined;
    this._requestCert = Boolean(options.requestCert ?? this._requestCert);
    this._rejectUnauthorized = Boolean(options.rejectUnauthorized ?? this._rejectUnauthorized);
    try {
      if (this[kTls].isServer) {
        binding.requestCertificate(this._handle, this._requestCert, this._rejectUnauthorized);
      }
      binding.renegotiate(this._handle);
    } catch (error) {
      if (callback) process.nextTick(callback, error);
      return false;
    }
    if (callback) this.once('secure', () => callback(null));
    return true;
  },

  disableRenegotiation() {
    this[kTls].refusesRenegotiation = true;
  },

  enableTrace() {
    if (this._handle) binding.trace(this._handle);
  },
});

plainWrites.add(TLSSocket.prototype._write);
