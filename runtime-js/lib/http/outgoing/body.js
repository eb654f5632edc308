// `write` and `end` of an outgoing message.

import { bodySize } from 'native:http';
import { codedError, invalidArgType, unknownEncoding } from '../../internal/errors.js';
import {
  alreadyFinished,
  bodyNotAllowed,
  lengthMismatch,
  writeAfterDestroy,
  writeAfterEnd,
} from '../errors.js';
import {
  kBacklog,
  kBodySize,
  kConnection,
  kCorked,
  kCorkedChunk,
  kNeedsDrain,
  kRejectBodyWrites,
} from '../symbols.js';
import { notifyDrain, send, sendChunk, sendCorkedChunk, sendRestDirectly, writeRaw } from './wire.js';

function refuseChunk(chunk, encoding) {
  if (chunk === null)
    throw codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
  if (typeof chunk === 'string') throw unknownEncoding(encoding);
  throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

function failWrite(message, error, callback) {
  const wasDestroyed = message.destroyed;
  process.nextTick(() => {
    if (typeof callback === 'function') callback(error);
    if (!wasDestroyed && !message._closed) message.emit('error', error);
  });
}

/** Enforces `strictContentLength` on `size` more bytes. */
function countStrictly(message, size, isLast) {
  const total = message[kBodySize] + size;
  const declared = message._contentLength;
  const isBound = declared !== null && message._hasBody && !message.chunkedEncoding;
  if (isBound && (total > declared || (isLast && total < declared))) throw lengthMismatch(total, declared);
  message[kBodySize] = total;
}

function writeBody(message, chunk, encoding, size, callback) {
  return message.chunkedEncoding && size > 0
    ? sendChunk(message, chunk, encoding, size, callback)
    : message._send(chunk, encoding, callback);
}

const uncork = (socket) => socket.uncork();

function removeCork(message) {
  if (message[kCorked] > 0) message[kCorked]--;
  const hasRoom = message[kCorked] === 0 && message[kCorkedChunk] && sendCorkedChunk(message);
  message.socket?.uncork();
  // The socket only reports a drain if it was full itself.
  if (hasRoom) process.nextTick(notifyDrain, message);
}

function finish(message) {
  if (message.socket?._hadError) return;
  message[kConnection]?.finishResponse(message);
  message.emit('finish');
}

function endAgain(message, chunk, callback) {
  if (chunk) {
    if (!message.destroyed) failWrite(message, writeAfterEnd(), callback);
  } else if (typeof callback === 'function') {
    if (message.writableFinished) callback(alreadyFinished());
    else message.on('finish', callback);
  }
}

function sendRest(message, chunk, encoding, size) {
  const { socket } = message;
  const onFlushed = () => finish(message);
  socket?.cork();
  if (chunk !== undefined) writeBody(message, chunk, encoding, size);
  while (message[kCorked] > 0) removeCork(message);
  if (message.chunkedEncoding && message._hasBody) {
    message._send(`0\r\n${message._trailer}\r\n`, 'latin1', onFlushed);
  } else if (chunk !== undefined || !message._headerSent || message.writableLength > 0) {
    message._send('', 'latin1', onFlushed);
  } else {
    process.nextTick(onFlushed);
  }
  socket?.uncork();
  for (let corks = socket?.writableCorked; corks > 0; corks--) socket.uncork();
}

export const bodyMethods = {
  write(chunk, encodingOrCallback, lastArgument) {
    const hasEncoding = typeof encodingOrCallback !== 'function';
    const encoding = hasEncoding ? encodingOrCallback : null;
    const given = hasEncoding ? lastArgument : encodingOrCallback;
    const callback = typeof given === 'function' ? given : undefined;
    const size = bodySize(chunk, encoding) ?? refuseChunk(chunk, encoding);
    if (this.finished || this.destroyed) {
      failWrite(this, this.finished ? writeAfterEnd() : writeAfterDestroy(), callback);
      this[kNeedsDrain] = true;
      return false;
    }
    if (!this._header) this._implicitHeader();
    if (this.strictContentLength) countStrictly(this, size, false);
    if (!this._hasBody) {
      if (this[kRejectBodyWrites]) throw bodyNotAllowed();
      if (callback) process.nextTick(callback);
      return true;
    }
    // The writes of one tick leave together.
    const { socket } = this;
    if (socket && !socket.writableCorked) {
      socket.cork();
      process.nextTick(uncork, socket);
    }
    const hasRoom = writeBody(this, chunk, encoding, size, callback);
    if (!hasRoom) this[kNeedsDrain] = true;
    return hasRoom;
  },

  end(first, second, third) {
    let chunk = first || undefined;
    let encoding = second;
    let callback = third;
    if (typeof first === 'function') {
      callback = first;
      chunk = undefined;
    } else if (typeof second === 'function') {
      callback = second;
      encoding = undefined;
    }
    if (this.finished) {
      endAgain(this, chunk, callback);
      return this;
    }

    const size = chunk === undefined ? 0 : (bodySize(chunk, encoding) ?? refuseChunk(chunk, encoding));
    if (!this._header) {
      this._contentLength = size;
      this._implicitHeader();
    }
    if (this.strictContentLength) countStrictly(this, size, true);
    if (chunk !== undefined && (!this._hasBody || this.destroyed)) {
      if (!this._hasBody && this[kRejectBodyWrites]) throw bodyNotAllowed();
      chunk = undefined;
    }
    if (typeof callback === 'function') this.once('finish', callback);

    const isUnpatched = this._send === sendMethod && this._writeRaw === writeRawMethod;
    if (!isUnpatched || !sendRestDirectly(this, chunk, encoding, finish))
      sendRest(this, chunk, encoding, size);
    this.finished = true;
    if (!this[kBacklog] && this.socket?._httpMessage === this) this._finish();
    return this;
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send('');
  },

  cork() {
    this[kCorked]++;
    this.socket?.cork();
  },

  uncork() {
    removeCork(this);
  },

  _send(data, encoding, callback) {
    return send(this, data, encoding, callback);
  },

  _writeRaw(data, encoding, callback) {
    if (typeof encoding === 'function') return writeRaw(this, data, null, encoding);
    return writeRaw(this, data, encoding, callback);
  },
};

const { _send: sendMethod, _writeRaw: writeRawMethod } = bodyMethods;
