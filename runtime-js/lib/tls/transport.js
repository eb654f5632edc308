// What a TLSSocket runs over when it is given a stream: that socket's own handle where possible, and
// otherwise a handle whose bytes pass through the stream.

import { load } from 'native:loader';
import { StreamHandle } from 'native:net';
import { kOwner } from '../internal/owner.js';
import { Socket } from '../net/socket.js';

/** Only a connected, plain socket with nothing left to write can give up its handle. */
const canYieldHandle = (stream) =>
  stream instanceof Socket &&
  stream._handle instanceof StreamHandle &&
  stream._handle[kOwner] === stream &&
  !stream.encrypted &&
  !stream.connecting &&
  !stream.readableEncoding &&
  stream.writableLength === 0;

/** The handle for `socket` over `stream`. From now on each of the two ends with the other. */
export function handleOver(stream, socket) {
  const plain = canYieldHandle(stream) ? stream : new (load('tls/stream-socket.js').JSStreamSocket)(stream);
  const handle = plain._handle;
  plain.on('error', (error) => socket.destroy(error)).on('close', () => socket.destroy());
  // Bytes that the plain socket has read already are the start of the handshake.
  if (plain.readableLength > 0) handle.unread(plain.read(plain.readableLength));
  handle._parentWrap = plain;
  return handle;
}
