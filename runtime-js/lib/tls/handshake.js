// The handshake of a TLSSocket, on either side. The handle holds back application data, in both
// directions, until the peer has been verified here.

import * as binding from 'native:tls';
import { Buffer } from '../buffer/buffer.js';
import { codedError } from '../internal/errors.js';
import { kOwner } from '../internal/owner.js';
import { socketError } from '../net/errors.js';
import { contextOf } from './context.js';
import { libraryError, verifyError } from './errors.js';

const EPROTO = -71;

/** On a socket: `{ context, protocols, verify, ... }`, what its constructor was told. */
export const kTls = Symbol('tls');

/** Why the peer's certificate is not trusted, or `null`. */
export function peerFault(socket) {
  const code = binding.verifyPeer(socket._handle, socket[kTls].context.trust);
  return code ? verifyError(code) : null;
}

function chooseProtocols(socket, offered) {
  const { ALPNCallback, protocols } = socket[kTls];
  if (!ALPNCallback || offered.length === 0) return protocols;
  const choice = ALPNCallback.call(socket, { servername: socket.servername, protocols: offered });
  // A name that the client did not offer makes the handshake fail as it should.
  if (choice === undefined) return [`not ${offered.join(' or ')}`];
  if (offered.includes(choice)) return [choice];
  const message = `ALPN callback returned a value (${choice}) that did not match any of the client's offered protocols (${offered.join(', ')})`;
  throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', message);
}

function answerHello(socket, offered) {
  const protocols = chooseProtocols(socket, offered);
  if (!socket._handle) return;
  const { context } = socket[kTls];
  const trust = socket._requestCert ? context.trust : undefined;
  const logsKeys = socket.listenerCount('keylog') > 0;
  binding.acceptClient(
    socket._handle,
    context.native,
    protocols,
    trust,
    socket._rejectUnauthorized,
    logsKeys,
  );
}

function onClientHello(socket, servername, offered) {
  const { SNICallback } = socket[kTls];
  socket.servername = servername ?? false;
  if (!servername || !SNICallback) {
    answerHello(socket, offered);
    return;
  }
  let hasAnswered = false;
  SNICallback.call(socket, servername, (error, secureContext) => {
    try {
      if (hasAnswered) throw codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');
      hasAnswered = true;
      if (error) throw error;
      if (secureContext) socket[kTls].context = contextOf(secureContext);
      answerHello(socket, offered);
    } catch (failure) {
      socket.destroy(failure);
    }
  });
}

function onEstablished(socket) {
  socket._secureEstablished = true;
  socket.alpnProtocol = binding.describeSession(socket._handle).protocol ?? false;
  socket.servername ??= false;
  socket[kTls].verify?.(socket);
  if (socket.destroyed) return;
  socket.secureConnecting = false;
  socket._handle.releaseData();
  socket[kTls].announce?.(socket);
  socket.emit('secure');
}

/** A write that was waiting takes the blame, as it does in Node. */
function fail(socket, error) {
  socket.destroy(socket._handle.writeQueueSize > 0 ? socketError(EPROTO, 'write', error.message) : error);
}

/** The handle's `ontls`. */
function onEvent(kind, first, second) {
  const socket = this[kOwner];
  if (kind === 'hello') onClientHello(socket, first, second);
  else if (kind === 'established') onEstablished(socket);
  else if (kind === 'keylog') socket.emit('keylog', Buffer.from(first));
  else fail(socket, libraryError('SSL routines', first, second));
}

/** Puts TLS on the socket's handle. A client's hello goes out once the handle is connected. */
export function beginHandshake(socket) {
  const handle = socket._handle;
  const { isServer, context, protocols } = socket[kTls];
  handle.ontls = onEvent;
  if (isServer) binding.startServer(handle);
  else binding.startClient(handle, context.native, socket.servername || undefined, protocols);
}
