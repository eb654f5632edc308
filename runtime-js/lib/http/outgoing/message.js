// http.OutgoingMessage: what a server's response and a client's request have in common.

import { codedError } from '../../internal/errors.js';
import { Stream } from '../../stream/legacy.js';
import { defaultMarks } from '../../stream/options.js';
import {
  kBacklog,
  kBodySize,
  kConnection,
  kCorked,
  kCorkedChunk,
  kErrored,
  kHeaderTable,
  kHighWaterMark,
  kNeedsDrain,
  kRejectBodyWrites,
  kUnflushed,
  kUniqueHeaders,
} from '../symbols.js';
import { bodyMethods } from './body.js';
import { exposeHeaderTable, headerMethods } from './headers.js';
import { flushBacklog, notifyDrain } from './wire.js';

/** Packages read and write the fields with an underscore, so those keep Node's names. */
export function addOutgoingFields(message) {
  message.socket = null;
  message.writable = true;
  message.finished = false;
  message.destroyed = false;
  message._closed = false;

  message._header = null;
  message._headerSent = false;
  message.sendDate = false;
  message[kHeaderTable] = null;
  message[kUniqueHeaders] = null;

  message._hasBody = true;
  message._contentLength = null;
  message.strictContentLength = false;
  message.chunkedEncoding = false;
  message.useChunkedEncodingByDefault = true;
  message._removedContLen = false;
  message._removedTE = false;
  message._trailer = '';

  message.shouldKeepAlive = true;
  message._last = false;
  message._removedConnection = false;
  message._keepAliveTimeout = 0;
  message._maxRequestsPerSocket = 0;
  message.maxRequestsOnConnectionReached = false;
  message[kConnection] = null;

  message.outputSize = 0;
  message[kBacklog] = null;
  message[kHighWaterMark] = defaultMarks.bytes;
  message[kCorked] = 0;
  return message;
}

export function OutgoingMessage(options) {
  Stream.call(this);
  addOutgoingFields(this);
  exposeHeaderTable(this);
  this[kHighWaterMark] = options?.highWaterMark ?? defaultMarks.bytes;
  this[kRejectBodyWrites] = options?.rejectNonStandardBodyWrites ?? false;
}

Object.setPrototypeOf(OutgoingMessage.prototype, Stream.prototype);
Object.setPrototypeOf(OutgoingMessage, Stream);
// A server makes its responses without the constructor.
exposeHeaderTable(OutgoingMessage.prototype);

/** Makes `socket` the one that `message` writes to, and gives it the corks that were put in before. */
export function bindSocket(message, socket) {
  message.socket = socket;
  socket._httpMessage = message;
  for (let i = 0; i < message[kCorked]; i++) socket.cork();
}

export function markClosed(message) {
  message.destroyed = true;
  message._closed = true;
}

Object.assign(OutgoingMessage.prototype, headerMethods, bodyMethods, {
  [kBodySize]: 0,
  [kErrored]: null,
  [kNeedsDrain]: false,

  setTimeout(msecs, callback) {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(msecs);
    else this.once('socket', (socket) => socket.setTimeout(msecs));
    return this;
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kErrored] = error;
    if (this.socket) this.socket.destroy(error);
    else this.once('socket', (socket) => socket.destroy(error));
    return this;
  },

  pipe() {
    this.emit('error', codedError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
  },

  _implicitHeader() {
    throw codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The _implicitHeader() method is not implemented');
  },

  /** The whole message has been handed to its socket. */
  _finish() {
    this.emit('prefinish');
  },

  /** The message has got a socket, so what it wrote before can leave. */
  _flush() {
    if (!this.socket?.writable) return;
    const hasRoom = flushBacklog(this, this.socket);
    if (this.finished) this._finish();
    else if (hasRoom) notifyDrain(this);
  },

  _flushOutput(socket) {
    return flushBacklog(this, socket);
  },

  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },
});

const accessors = {
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },
  get outputData() {
    return this[kBacklog] ?? [];
  },
  set outputData(writes) {
    this[kBacklog] = writes?.length ? writes : null;
  },
  get headersSent() {
    return !!this._header;
  },
  get errored() {
    return this[kErrored];
  },
  get closed() {
    return this._closed;
  },
  get writableEnded() {
    return this.finished;
  },
  get writableFinished() {
    return this.finished && this.writableLength === 0;
  },
  get writableLength() {
    const unflushed = (this[kUnflushed] && this.socket?._handle?.writeQueueSize) || 0;
    return this.outputSize + (this[kCorkedChunk]?.size ?? 0) + (this.socket?.writableLength ?? 0) + unflushed;
  },
  get writableHighWaterMark() {
    return this.socket?.writableHighWaterMark ?? this[kHighWaterMark];
  },
  get writableCorked() {
    return this[kCorked];
  },
  get writableNeedDrain() {
    return this[kNeedsDrain] && !this.finished && !this.destroyed;
  },
  get writableObjectMode() {
    return false;
  },
};

for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(accessors))) {
  Object.defineProperty(OutgoingMessage.prototype, name, { ...descriptor, enumerable: false });
}
