// net.Socket: a Duplex over a native stream handle.

import { load } from 'native:loader';
import { descriptorKind, StreamHandle } from 'native:net';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgValue, outOfRange } from '../internal/errors.js';
import { kOwner } from '../internal/owner.js';
import { validateFunction, validateInt32, validateNumber } from '../internal/validators.js';
import { Duplex } from '../stream/duplex.js';
import { checked, socketClosed, socketError, unsupportedDescriptor } from './errors.js';
import { adopt, kEarlyTimer, kOnWritten, kReader, startReading } from './handle.js';
import { optionMethods, readOptions } from './socket-options.js';
import { kFinalCounts, kUnsent, stateAccessors } from './socket-state.js';

const OBJECT_MODES = ['objectMode', 'readableObjectMode', 'writableObjectMode'];
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const LOOKS_PER_TIMEOUT = 8;
const kReset = Symbol('reset');

function openDescriptor(fd) {
  validateInt32(fd, 'fd', 0);
  const kind = descriptorKind(fd);
  if (kind !== 'tcp' && kind !== 'pipe') throw unsupportedDescriptor(kind);
  const handle = new StreamHandle(kind);
  checked(handle.open(fd), 'open');
  return handle;
}

function refuseObjectMode(options) {
  const name = OBJECT_MODES.find((mode) => options[mode]);
  throw invalidArgValue(`options.${name}`, options[name], 'is not supported');
}

export function Socket(given) {
  if (!(this instanceof Socket)) return new Socket(given);
  const options = typeof given === 'number' ? { fd: given } : { ...given };
  if (options.objectMode || options.readableObjectMode || options.writableObjectMode)
    refuseObjectMode(options);
  this.connecting = false;
  this._handle = null;
  readOptions(this, options);

  options.allowHalfOpen = Boolean(options.allowHalfOpen);
  options.autoDestroy = true;
  // The handle encodes strings itself, and 'close' waits until it has closed.
  options.decodeStrings = false;
  options.emitClose = false;
  Duplex.call(this, options);
  this.on('end', refuseLateWrites);

  const { onread, blockList } = options;
  if (typeof onread?.callback === 'function') {
    this[kReader] = { source: onread.buffer, callback: onread.callback, buffer: undefined };
  }
  if (blockList) {
    load('net/arguments.js').validateBlockList(blockList, 'options.blockList');
    this.blockList = blockList;
  }

  const handle = options.handle ?? (options.fd === undefined ? null : openDescriptor(options.fd));
  if (!handle) return;
  adopt(this, handle);
  if (options.readable === false || options.manualStart) return;
  if (options.pauseOnCreate) this._readableState.flowing = false;
  else this.read(0);
}

Object.setPrototypeOf(Socket.prototype, Duplex.prototype);
Object.setPrototypeOf(Socket, Duplex);

/**
 * A handle's timer serves its owner. A socket that gave its handle to TLS looks at the counts of bytes
 * instead, so its 'timeout' can be late by one look.
 */
function startOwnTimer(socket, delay) {
  if (!socket._handle) return setTimeout(() => socket._onTimeout(), delay);
  const traffic = () => socket._handle?.bytesRead + socket._handle?.bytesWritten;
  let seen = traffic();
  let quietLooks = 0;
  const look = () => {
    const now = traffic();
    quietLooks = now === seen ? quietLooks + 1 : 0;
    seen = now;
    if (quietLooks === LOOKS_PER_TIMEOUT) socket._onTimeout();
  };
  return setInterval(look, Math.ceil(delay / LOOKS_PER_TIMEOUT));
}

export function timerDelay(timeout) {
  validateNumber(timeout, 'msecs');
  if (timeout < 0 || !Number.isFinite(timeout))
    throw outOfRange('msecs', 'a non-negative finite number', timeout);
  if (timeout <= LONGEST_TIMEOUT_MS) return Math.ceil(timeout);
  const message = `${timeout} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST_TIMEOUT_MS}.`;
  process.emitWarning(message, 'TimeoutOverflowWarning');
  return LONGEST_TIMEOUT_MS;
}

function stopEarlyTimer(socket) {
  if (!socket[kEarlyTimer]) return;
  clearTimeout(socket[kEarlyTimer]);
  socket[kEarlyTimer] = undefined;
}

function refuseLateWrites() {
  if (!this.allowHalfOpen) this.write = writeAfterPeerEnded;
}

function writeAfterPeerEnded(...args) {
  if (!this.writableEnded) return Object.getPrototypeOf(this).write.apply(this, args);
  const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const callback = args.slice(1).find((argument) => typeof argument === 'function');
  if (callback) process.nextTick(callback, error);
  this.destroy(error);
  return false;
}

/** `data` is a chunk, or an array of chunks that alternate with their encodings. */
function send(socket, data, encoding, callback) {
  if (socket.connecting) {
    sendOnceConnected(socket, data, encoding, callback);
    return;
  }
  const handle = socket._handle;
  if (!handle) {
    callback(socketClosed());
    return;
  }
  const status = encoding === null ? handle.writev(data) : handle.write(data, encoding);
  if (status === 0) callback();
  else if (status > 0) handle[kOnWritten] = callback;
  else callback(socketError(status, 'write'));
}

function sendOnceConnected(socket, data, encoding, callback) {
  const parts = encoding === null ? data : [data, encoding];
  socket[kUnsent] = 0;
  for (let i = 0; i < parts.length; i += 2) socket[kUnsent] += Buffer.byteLength(parts[i], parts[i + 1]);
  const giveUp = () => {
    const message = 'Socket closed before the connection was established';
    callback(codedError(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', message));
  };
  socket.once('close', giveUp).once('connect', () => {
    socket.off('close', giveUp)[kUnsent] = 0;
    send(socket, data, encoding, callback);
  });
}

function closeHandle(socket, handle, hadError) {
  socket[kFinalCounts] = { bytesRead: handle.bytesRead, bytesWritten: handle.bytesWritten };
  socket._handle = null;
  if (socket[kReset]) {
    socket[kReset] = false;
    handle.resetOnClose();
  }
  handle.close(() => socket.emit('close', hadError));
}

function resetNow(socket) {
  socket[kReset] = true;
  socket.destroy();
}

/** With `onread` no data passes through the stream, so the stream cannot tell when to read. */
function resumeReader(socket) {
  if (socket[kReader] && socket._handle && !socket.connecting) startReading(socket);
}

Object.assign(Socket.prototype, optionMethods, {
  server: null,
  _server: null,
  _parent: null,
  _host: null,
  _hadError: false,

  connect(...args) {
    load('net/dial.js').dial(this, args);
    if (this.write === writeAfterPeerEnded) delete this.write;
    return this;
  },

  address() {
    return this._getsockname();
  },

  setTimeout(timeout, callback) {
    if (this.destroyed) return this;
    const delay = timerDelay(timeout);
    if (callback !== undefined) {
      validateFunction(callback, 'callback');
      if (timeout === 0) this.removeListener('timeout', callback);
      else this.once('timeout', callback);
    }
    this.timeout = timeout;
    stopEarlyTimer(this);
    if (this._handle?.[kOwner] === this) this._handle.setTimeout(delay);
    else if (delay > 0) this[kEarlyTimer] = startOwnTimer(this, delay).unref();
    return this;
  },

  _onTimeout() {
    this.emit('timeout');
  },

  /** Restarts the idle timeout, as reading or writing does. */
  _unrefTimer() {
    if (this.timeout) this.setTimeout(this.timeout);
  },

  pause() {
    if (this[kReader]) this._handle?.readStop();
    return Duplex.prototype.pause.call(this);
  },

  resume() {
    resumeReader(this);
    return Duplex.prototype.resume.call(this);
  },

  read(size) {
    if (this[kReader]) resumeReader(this);
    return Duplex.prototype.read.call(this, size);
  },

  _read(size) {
    if (this.connecting || !this._handle) this.once('connect', () => this._read(size));
    else startReading(this);
  },

  _write(chunk, encoding, callback) {
    this._writeGeneric(false, chunk, encoding, callback);
  },

  _writev(entries, callback) {
    this._writeGeneric(true, entries, '', callback);
  },

  /** Every write passes through here, which is where mocking libraries take it. */
  _writeGeneric(isList, data, encoding, callback) {
    if (!isList) return send(this, data, encoding ?? 'utf8', callback);
    const parts = [];
    for (let i = 0; i < data.length; i++) parts.push(data[i].chunk, data[i].encoding);
    send(this, parts, null, callback);
  },

  _final(callback) {
    if (this.connecting) this.once('connect', () => this._final(callback));
    // A peer that is already gone needs no notice, so a failure here is no error.
    else if (!this._handle || this._handle.shutdown(() => callback())) callback();
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },

  resetAndDestroy() {
    if (!this._handle) return this.destroy(socketClosed());
    if (this._handle.kind !== 'tcp') {
      throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
    }
    if (this.connecting) this.once('connect', () => resetNow(this));
    else resetNow(this);
    return this;
  },

  _destroy(error, callback) {
    this.connecting = false;
    stopEarlyTimer(this);
    const handle = this._handle;
    if (handle) closeHandle(this, handle, Boolean(error));
    callback(error);
    if (!handle) process.nextTick(() => this.emit('close'));
    if (this._server) {
      this._server._connections--;
      this._server._emitCloseIfDrained?.();
    }
  },
});

Object.defineProperties(Socket.prototype, Object.getOwnPropertyDescriptors(stateAccessors));

/** Each `_write` of ours. They only pass bytes to the handle, so HTTP may go past them. */
export const plainWrites = new Set([Socket.prototype._write]);
