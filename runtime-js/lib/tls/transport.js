// What a TLSSocket runs over when it is given a stream: that socket's own handle where possible, and
// otherwise a handle whose bytes pass through the stream.

import { StreamHandle } from 'native:net';
import { codedError } from '../internal/errors.js';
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

function bridgeTo(stream, fail) {
  const handle = new StreamHandle('bridge');
  handle.bridge();
  Object.assign(handle, {
    onoutput: (chunk) => stream.write(chunk, (error) => (error ? fail(error) : handle.outputDone())),
    onoutputend: () => stream.end(),
    oninputwanted: () => stream.resume(),
  });
  for (const name of ['getsockname', 'getpeername', 'setNoDelay', 'setKeepAlive', 'ref', 'unref']) {
    handle[name] = (...args) => stream._handle?.[name]?.(...args);
  }
  stream.on('data', (chunk) => {
    if (typeof chunk === 'string' || stream.readableObjectMode) {
      fail(codedError(Error, 'ERR_STREAM_WRAP', 'Stream has StringDecoder set or is in objectMode'));
    } else if (!handle.receive(chunk)) {
      stream.pause();
    }
  });
  stream.on('end', () => handle.receiveEnd()).resume();
  return handle;
}

function takeHandle(stream) {
  const handle = stream._handle;
  // Bytes that the plain socket has read already are the start of the handshake.
  if (stream.readableLength > 0) handle.unread(stream.read(stream.readableLength));
  return handle;
}

/** The handle for `socket` over `stream`. From now on each of the two ends with the other. */
export function handleOver(stream, socket) {
  const fail = (error) => socket.destroy(error);
  const isBridged = !canYieldHandle(stream);
  stream.on('error', fail).on('close', () => {
    // What a stream delivered before it closed may still be on its way through the handle.
    if (!(isBridged && stream.readableEnded) || !socket._secureEstablished || socket.readableEnded)
      socket.destroy();
    else socket.once('end', () => socket.destroy());
  });
  if (stream.destroyed) process.nextTick(() => socket.destroy());
  return isBridged ? bridgeTo(stream, fail) : takeHandle(stream);
}
