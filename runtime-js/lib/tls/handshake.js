// The handshake of a TLSSocket, on either side. The handle holds back application data, in both
// directions, until the peer has been verified here.

import { load } from 'native:loader';
import { runtimeOptions } from 'native:options';
import * as binding from 'native:tls';
import { kOwner } from '../internal/owner.js';
import { socketError } from '../net/errors.js';
import { protocolError } from './errors.js';
import { kTls } from './state.js';

const EPROTO = -71;

const questions = () => load('tls/server-questions.js');
const debugging = () => load('tls/debugging.js');

/** A server knows the name from the client's hello on. */
export function noteServername(socket) {
  socket.servername = binding.servername(socket._handle) ?? false;
}

/**
 * A peer that has left cannot finish the handshake, for which writes and `end()` would wait for ever.
 * The other listeners of 'end' go first, since they may have an error to give.
 */
function abandonHandshake() {
  process.nextTick(() => this.destroy());
}

/** Verifies the peer, and says whether the socket is still there. */
export function settleHandshake(socket) {
  const handle = socket._handle;
  socket._secureEstablished = true;
  socket.off('end', abandonHandshake);
  socket.alpnProtocol = handle.getALPNNegotiatedProtocol();
  if (socket.servername === null) noteServername(socket);
  socket[kTls].verify?.(socket);
  if (socket.destroyed) return false;
  socket.secureConnecting = false;
  handle.releaseData();
  return true;
}

export function finishHandshake(socket) {
  if (!settleHandshake(socket)) return;
  const tls = socket[kTls];
  const { announce, earlySession } = tls;
  tls.earlySession = undefined;
  // As a listener, so that one which the program adds on hearing of the socket waits for the next handshake.
  if (announce) socket.prependOnceListener('secure', announce);
  socket.emit('secure');
  if (earlySession && !socket.destroyed) socket.emit('session', earlySession);
}

const listeners = {
  __proto__: null,
  hello: (socket, servername, protocols, id) => questions().onHello(socket, servername, protocols, id),
  certificate: (socket, wantsOcsp) => questions().onCertificate(socket, wantsOcsp),
  ready: (socket) => load('tls/psk.js').advance(socket),
  ocsp: (socket, response) => socket.emit('OCSPResponse', response),
  keylog: (socket, line) => socket.emit('keylog', line),
  trace: (_, text) => process.stderr.write(text),

  established(socket) {
    const tls = socket[kTls];
    if (tls.unsavedSessions > 0 && !socket._secureEstablished) tls.awaitsSessions = true;
    else finishHandshake(socket);
  },

  started(socket) {
    if (socket[kTls].isServer && socket._secureEstablished) questions().onRenegotiation(socket);
  },

  /** A client hears of no session before it has verified the server. */
  session(socket, id, state) {
    if (socket[kTls].isServer) questions().onNewSession(socket, id, state);
    else if (socket.secureConnecting) socket[kTls].earlySession = state;
    else socket.emit('session', state);
  },

  /** A write that was waiting for the handshake takes the blame, as it does in Node. */
  failed(socket, text, library, reason) {
    socket.servername ??= binding.servername(socket._handle) ?? null;
    const hasWaitingWrite = !socket._secureEstablished && socket._handle.bytesWritten > 0;
    socket.destroy(
      hasWaitingWrite ? socketError(EPROTO, 'write', text) : protocolError(text, library, reason),
    );
  },
};

/** The handle's `ontls`. */
function onEvent(kind, first, second, third) {
  const socket = this[kOwner];
  if (socket._handle === this) listeners[kind](socket, first, second, third);
}

function startServer(socket, { context, protocols, ALPNCallback }) {
  const { _handle: handle, server } = socket;
  const isHeard = (event) => server?.listenerCount?.(event) > 0;
  const asksAtHello = Boolean(ALPNCallback) || isHeard('resumeSession');
  const asksForCertificate = Boolean(socket._SNICallback) || isHeard('OCSPRequest');
  binding.startServer(handle, context, protocols, asksAtHello, asksForCertificate, isHeard('newSession'));
  binding.requestCertificate(handle, socket._requestCert, socket._rejectUnauthorized);
  if (isHeard('keylog')) socket.on('keylog', (line) => server.emit('keylog', line, socket));
}

function startClient(socket, { context, protocols, session }) {
  const handle = socket._handle;
  binding.startClient(handle, context, protocols, Boolean(socket._tlsOptions.requestOCSP));
  if (socket.servername) binding.setServername(handle, socket.servername);
  if (session) binding.setSession(handle, session);
  if (socket.listenerCount('session') > 0) binding.reportSessions(handle);
}

/** Puts TLS on the socket's handle. Nothing is sent in this turn of the loop, so it can still be set up. */
export function beginHandshake(socket) {
  const tls = socket[kTls];
  socket._handle.ontls = onEvent;
  socket.once('end', abandonHandshake);
  if (tls.isServer) startServer(socket, tls);
  else startClient(socket, tls);
  if (tls.pskCallback) load('tls/psk.js').useSharedKeys(socket);
  if (socket.destroyed) return;
  if (runtimeOptions.network.tlsKeylog) debugging().logKeysToFile(socket);
  if (socket.listenerCount('keylog') > 0) binding.logKeys(socket._handle);
  const { enableTrace } = socket._tlsOptions;
  if (enableTrace) socket.enableTrace();
  else if (enableTrace !== false && runtimeOptions.network.traceTls) debugging().traceByFlag(socket);
}
