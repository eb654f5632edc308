// Pre-shared keys. OpenSSL asks for one in the middle of a step, so each step of such a handshake runs from here.

import * as binding from 'native:tls';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgValue } from '../internal/errors.js';
import { validateBuffer, validateObject, validateString } from '../internal/validators.js';
import { kTls } from './state.js';

export function useSharedKeys(socket) {
  const hint = (socket[kTls].isServer && socket._tlsOptions.pskIdentityHint) || undefined;
  if (hint) validateString(hint, 'options.pskIdentityHint');
  if (binding.useSharedKeys(socket._handle, hint)) return;
  socket.destroy(
    codedError(Error, 'ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED', 'Failed to set PSK identity hint'),
  );
}

function checkSize(value, name, limit) {
  if (Buffer.byteLength(value) <= limit) return;
  // The message shows the size, since the value may be the key.
  throw invalidArgValue(name, Buffer.byteLength(value), `must be at most ${limit} bytes`);
}

/** `name` is the identity that a client gave, or the hint that a server did. */
function askForKey(socket, name, maxKey, maxIdentity) {
  const { isServer, pskCallback } = socket[kTls];
  const answer = isServer ? pskCallback(socket, name) : pskCallback(name);
  if (answer === undefined || answer === null) return undefined;
  if (!isServer) validateObject(answer, 'ret');
  const { psk, identity } = isServer ? { psk: answer, identity: '' } : answer;
  validateBuffer(psk, 'psk');
  validateString(identity, 'identity');
  checkSize(psk, 'psk', maxKey);
  checkSize(identity, 'identity', maxIdentity);
  return { psk, identity };
}

export function advance(socket) {
  try {
    binding.advance(socket._handle, (...question) => askForKey(socket, ...question));
  } catch (error) {
    socket.destroy(error);
  }
}
