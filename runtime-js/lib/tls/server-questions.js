// What a server's handshake asks of the program. It waits for each answer, and a wrong one ends the socket.

import * as binding from 'native:tls';
import { Buffer } from '../buffer/buffer.js';
import { codedError } from '../internal/errors.js';
import { contextOf } from './context.js';
import { calledTwice } from './errors.js';
import { finishHandshake, noteServername } from './handshake.js';
import { settings } from './settings.js';
import { kTls } from './state.js';

/** Gives `question` a callback in Node's style, and passes its value to `proceed`. */
function ask(socket, question, proceed) {
  let hasAnswered = false;
  const guarded = (step) => {
    try {
      step();
    } catch (error) {
      socket.destroy(error);
    }
  };
  const answer = (error, value) => {
    if (hasAnswered || error) socket.destroy(hasAnswered ? calledTwice() : error);
    hasAnswered = true;
    if (socket._handle) guarded(() => proceed(value));
  };
  guarded(() => question(answer));
}

/** An ALPN list of the one protocol that the callback chose, or an empty one if it refused them all. */
function chooseProtocol(socket, servername, protocols) {
  const { ALPNCallback } = socket[kTls];
  if (!ALPNCallback || protocols.length === 0) return undefined;
  const choice = ALPNCallback.call(socket, { servername, protocols: [...protocols] });
  if (choice === undefined) return '';
  if (protocols.includes(choice)) return Buffer.from(String.fromCharCode(choice.length) + choice, 'latin1');
  const message = `ALPN callback returned a value (${choice}) that did not match any of the client's offered protocols (${protocols.join(', ')})`;
  throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', message);
}

export function onHello(socket, servername, protocols, sessionId) {
  const findSession = (answer) =>
    (sessionId && socket.server?.emit('resumeSession', sessionId, answer)) || answer();
  ask(socket, findSession, (session) => {
    const protocol = chooseProtocol(socket, servername ?? false, protocols);
    if (socket._handle) binding.answerHello(socket._handle, session || undefined, protocol);
  });
}

function staple(socket, wantsOcsp) {
  const findResponse = (answer) => {
    const { context } = socket[kTls];
    const isHeard = wantsOcsp && socket.server?.listenerCount('OCSPRequest') > 0;
    if (isHeard) socket.server.emit('OCSPRequest', context.getCertificate(), context.getIssuer(), answer);
    else answer();
  };
  ask(socket, findResponse, (response) => binding.answerCertificate(socket._handle, response || undefined));
}

export function onCertificate(socket, wantsOcsp) {
  noteServername(socket);
  const { servername, _SNICallback } = socket;
  const findContext = (answer) =>
    servername && _SNICallback ? socket._SNICallback(servername, answer) : answer();
  ask(socket, findContext, (secureContext) => {
    if (secureContext && !contextOf(secureContext)) throw new TypeError('Invalid SNI context');
    if (secureContext) socket.setKeyCert(secureContext);
    staple(socket, wantsOcsp);
  });
}

export function onNewSession(socket, id, state) {
  const tls = socket[kTls];
  let isSaved = false;
  const done = () => {
    if (isSaved || !socket._handle) return;
    isSaved = true;
    binding.sessionSaved(socket._handle);
    if (--tls.unsavedSessions > 0 || !tls.awaitsSessions) return;
    tls.awaitsSessions = false;
    finishHandshake(socket);
  };
  tls.unsavedSessions++;
  if (!socket.server.emit('newSession', id, state, done)) done();
}

/** A handshake costs a server far more than a client, so a client may ask for only so many. */
export function onRenegotiation(socket) {
  const tls = socket[kTls];
  const now = process.uptime();
  if (!(now - tls.lastRenegotiation < settings.CLIENT_RENEG_WINDOW)) socket._handle.handshakes = 0;
  tls.lastRenegotiation = now;
  if (tls.refusesRenegotiation) {
    const message = 'TLS session renegotiation disabled for this socket';
    socket.destroy(codedError(Error, 'ERR_TLS_RENEGOTIATION_DISABLED', message));
  } else if (++socket._handle.handshakes > settings.CLIENT_RENEG_LIMIT) {
    socket.destroy(codedError(Error, 'ERR_TLS_SESSION_ATTACK', 'TLS session renegotiation attack detected'));
  }
}
