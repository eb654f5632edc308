// `JSStreamSocket`: a net.Socket whose bytes pass through any duplex stream.

import { StreamHandle } from 'native:net';
import { codedError } from '../internal/errors.js';
import { kOwner } from '../internal/owner.js';
import { Socket } from '../net/socket.js';

function readStream(stream, handle, fail) {
  handle.oninputwanted = () => stream.resume();
  stream.on('data', (chunk) => {
    if (typeof chunk === 'string' || stream.readableObjectMode) {
      fail(codedError(Error, 'ERR_STREAM_WRAP', 'Stream has StringDecoder set or is in objectMode'));
    } else if (!handle.receive(chunk)) {
      stream.pause();
    }
  });
  stream.resume();
}

/** From now on a socket's bytes go past it, so its own 'data' listeners see none of them. */
function readHandle(socket, handle) {
  const source = socket._handle;
  source.unread(socket.readableLength > 0 ? socket.read(socket.readableLength) : '');
  source.onread = (chunk) => handle.receive(chunk) || source.readStop();
  handle.oninputwanted = () => source.readStart();
  source.readStart();
}

/** The handle reports to whichever socket has it, so a TLSSocket can take it over. */
function bridgeTo(stream) {
  const handle = new StreamHandle('bridge');
  const fail = (error) => handle[kOwner].destroy(error);
  const outputDone = () => handle.outputDone();
  handle.bridge();
  Object.assign(handle, {
    // A write is done only after a reader in this process has had its turn.
    onoutput: (chunk) => stream.write(chunk, (error) => (error ? fail(error) : setImmediate(outputDone))),
    onoutputend: () => stream.end(),
  });
  for (const name of ['getsockname', 'getpeername', 'setNoDelay', 'setKeepAlive', 'ref', 'unref']) {
    handle[name] = (...args) => stream._handle?.[name]?.(...args);
  }
  const isNative = stream._handle instanceof StreamHandle && stream._handle[kOwner] === stream;
  if (isNative && !stream.readableEncoding) readHandle(stream, handle);
  else readStream(stream, handle, fail);
  stream.on('error', fail).on('end', () => handle.receiveEnd());
  stream.on('close', () => {
    const socket = handle[kOwner];
    // What a stream delivered before it closed may still be on its way through the handle.
    if (stream.readableEnded && !socket.readableEnded) socket.once('end', () => socket.destroy());
    else socket.destroy();
  });
  return handle;
}

export class JSStreamSocket extends Socket {
  constructor(stream) {
    super({ handle: bridgeTo(stream), manualStart: true, allowHalfOpen: stream.allowHalfOpen });
    this.stream = stream;
    if (stream.destroyed) process.nextTick(() => this.destroy());
    this.read(0);
  }

  _destroy(error, callback) {
    super._destroy(error, callback);
    this.stream.destroy();
  }
}
