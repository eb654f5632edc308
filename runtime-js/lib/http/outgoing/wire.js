// How the bytes of an outgoing message reach its socket, or wait for one.

import { frameChunk, transmit } from 'native:http';
import { socketError } from '../../net/errors.js';
import { plainWrites, Socket } from '../../net/socket.js';
import { kBacklog, kConnection, kCorked, kCorkedChunk, kNeedsDrain, kUnflushed } from '../symbols.js';

/** A chunk up to this size is copied in with its framing, which costs less than three more writes. */
const LARGEST_COPIED_CHUNK = 16 * 1024;
const NOT_ASCII = /[^\0-\x7f]/;

const { write: streamWrite, _write: socketWrite, _writeGeneric: handleWrite } = Socket.prototype;

/** Whether no program has put itself between `socket.write` and the kernel. */
const isPlain = (socket) =>
  socket.write === streamWrite &&
  socket._writeGeneric === handleWrite &&
  (socket._write === socketWrite || plainWrites.has(socket._write));

function countBacklog(message, size) {
  message.outputSize += size;
  message[kConnection]?.countBacklog(size);
}

/** Writes what has waited to `socket`. Gives the result of the last write, if there was one. */
export function flushBacklog(message, socket) {
  const backlog = message[kBacklog];
  if (!backlog?.length) return undefined;
  message[kBacklog] = null;
  let hasRoom;
  socket.cork();
  for (let i = 0; i < backlog.length; i++) {
    const { data, encoding, callback } = backlog[i];
    hasRoom = socket.write(data, encoding, callback);
  }
  socket.uncork();
  countBacklog(message, -message.outputSize);
  return hasRoom;
}

export function writeRaw(message, data, encoding, callback) {
  const { socket } = message;
  if (socket?.destroyed) return false;
  if (socket?._httpMessage === message && socket.writable) {
    if (message[kBacklog]) flushBacklog(message, socket);
    return socket.write(data, encoding, callback);
  }
  message[kBacklog] ??= [];
  message[kBacklog].push({ data, encoding, callback });
  countBacklog(message, data.length);
  return message.outputSize < message.writableHighWaterMark;
}

/** Writes `data`, after the head if that has not left yet. */
export function send(message, data, encoding, callback) {
  const head = message._header;
  if (message._headerSent || !head) return message._writeRaw(data, encoding, callback);
  message._headerSent = true;
  if (typeof data === 'string') {
    if (encoding === 'latin1' || data === '') return message._writeRaw(head + data, 'latin1', callback);
    const isUtf8 = !encoding || encoding === 'utf8';
    if (isUtf8 && !NOT_ASCII.test(head)) return message._writeRaw(head + data, encoding, callback);
  }
  message._writeRaw(head, 'latin1');
  return message._writeRaw(data, encoding, callback);
}

function sendChunkSize(message, size) {
  message._send(size.toString(16), 'latin1');
  message._send('\r\n', 'latin1');
}

/** Sends `size` bytes of the body as one chunk, or adds them to the chunk that a cork holds back. */
export function sendChunk(message, data, encoding, size, callback) {
  if (message[kCorked] && message._headerSent) {
    message[kCorkedChunk] ??= { size: 0, writes: [] };
    const held = message[kCorkedChunk];
    held.writes.push({ data, encoding, callback });
    held.size += size;
    return held.size < message.writableHighWaterMark;
  }
  if (size <= LARGEST_COPIED_CHUNK && message.socket && isPlain(message.socket)) {
    return message._send(frameChunk(data, encoding), null, callback);
  }
  sendChunkSize(message, size);
  message._send(data, encoding);
  return message._send('\r\n', 'latin1', callback);
}

export function sendCorkedChunk(message) {
  const { size, writes } = message[kCorkedChunk];
  message[kCorkedChunk] = null;
  sendChunkSize(message, size);
  for (const { data, encoding } of writes) message._send(data, encoding);
  return message._send('\r\n', 'latin1', (error) => {
    for (const { callback } of writes) callback?.(error);
  });
}

/** Tells a writer that was asked to wait that it may go on. */
export function notifyDrain(message) {
  if (!message?.[kNeedsDrain] || message.finished) return;
  message[kNeedsDrain] = false;
  message.emit('drain');
}

/**
 * Gives the rest of `message` to the kernel in one write, past the socket's stream, if nothing is
 * ahead of it and nothing could tell the difference. Then `onFlushed(message)` follows.
 * @returns {boolean} Whether it did.
 */
export function sendRestDirectly(message, data, encoding, onFlushed) {
  const { socket } = message;
  if (socket?._httpMessage !== message || message[kBacklog] || message[kCorked] || !isPlain(socket))
    return false;
  const state = socket._writableState;
  if (state.length > 0 || state.corked || socket.connecting || !socket.writable) return false;

  const head = message._headerSent ? '' : message._header;
  const trailers = message.chunkedEncoding && message._hasBody ? message._trailer : undefined;
  const status = transmit(socket._handle, head, data, encoding, trailers);
  if (status === undefined) return false;
  message._headerSent = true;
  if (status === 0) process.nextTick(onFlushed, message);
  else if (status > 0) awaitFlush(message, socket, onFlushed);
  else socket.destroy(socketError(status, 'write'));
  return true;
}

/** An empty write completes when everything before it has. */
function awaitFlush(message, socket, onFlushed) {
  message[kUnflushed] = true;
  socket.write('', 'latin1', () => {
    message[kUnflushed] = false;
    onFlushed(message);
  });
}
