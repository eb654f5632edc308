// The link between a socket and its native stream handle: what the handle reports, and when it reads.

import { StreamHandle } from 'native:net';
import { kOwner } from '../internal/owner.js';
import { socketError } from './errors.js';

/** On a handle: the callback of the write that waits in its queue. */
export const kOnWritten = Symbol('onWritten');
/** On a socket: the `onread` option, and the buffer that the next read fills. */
export const kReader = Symbol('reader');
/** On a socket: the timer of `setTimeout`, while it has no handle of its own to keep the time. */
export const kEarlyTimer = Symbol('earlyTimer');

/** Makes `socket` the one that `handle` reports to. */
export function adopt(socket, handle) {
  socket._handle = handle;
  handle[kOwner] = socket;
  if (socket[kReader]) nextReadBuffer(socket[kReader], handle);
  if (socket[kEarlyTimer]) socket.setTimeout(socket.timeout);
}

export function startReading(socket) {
  const status = socket._handle.readStart();
  if (status < 0) socket.destroy(socketError(status, 'read'));
}

function nextReadBuffer(reader, handle) {
  const buffer = typeof reader.source === 'function' ? reader.source() : reader.source;
  if (buffer instanceof Uint8Array) reader.buffer = buffer;
  if (reader.buffer) handle.setReadSize(reader.buffer.length);
}

function readInto(reader, socket, handle, chunk) {
  reader.buffer.set(chunk);
  const wantsMore = reader.callback.call(socket, chunk.length, reader.buffer) !== false;
  nextReadBuffer(reader, handle);
  return wantsMore;
}

const { connect: connectAddress } = StreamHandle.prototype;

/** Mocking libraries replace this on a handle, and call `oncomplete` themselves, so it has Node's form. */
function connect(request, target, port) {
  const done = (status) => request.oncomplete(status, this, request, true, true);
  return port === undefined ? this.connectPath(target, done) : connectAddress.call(this, target, port, done);
}

// These are on the prototype, so that a connection costs one property and no closure.
Object.assign(StreamHandle.prototype, {
  connect,

  onread(chunk) {
    const socket = this[kOwner];
    const reader = socket[kReader];
    const wantsMore = reader?.buffer ? readInto(reader, socket, this, chunk) : socket.push(chunk);
    if (!wantsMore) this.readStop();
  },

  onend(status) {
    const socket = this[kOwner];
    if (status < 0) {
      socket.destroy(socketError(status, 'read'));
      return;
    }
    socket.push(null);
    // A socket that nobody reads from still ends, as long as it holds no data.
    socket.read(0);
  },

  ondrain(status) {
    const callback = this[kOnWritten];
    const error = status < 0 ? socketError(status, 'write') : undefined;
    this[kOnWritten] = undefined;
    if (callback) callback(error);
    else if (error) this[kOwner]?.destroy(error);
  },

  ontimeout() {
    this[kOwner]._onTimeout();
  },
});
