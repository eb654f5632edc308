// Sending datagrams.

import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType } from '../internal/errors.js';
import { validateNumber, validateString } from '../internal/validators.js';
import { toPort } from '../net/arguments.js';
import { describeErrno, endpointError, ipBlocked } from '../net/errors.js';
import { alreadyConnected, DONE, kState, openHandle, resolveHost, whenBound } from './state.js';

const MESSAGE_TYPES = ['Buffer', 'TypedArray', 'DataView', 'string'];

const isMessage = (value) => typeof value === 'string' || ArrayBuffer.isView(value);

function bytesOf(message) {
  if (!isMessage(message)) throw invalidArgType('buffer', MESSAGE_TYPES, message);
  if (typeof message === 'string') return Buffer.from(message);
  return new Uint8Array(message.buffer, message.byteOffset, message.byteLength);
}

function join(message) {
  if (!Array.isArray(message)) return bytesOf(message);
  if (!message.every(isMessage)) throw invalidArgType('buffer list arguments', MESSAGE_TYPES, message);
  return Buffer.concat(message.map(bytesOf));
}

function slice(message, offset, length) {
  const bytes = bytesOf(message);
  const [start, end] = [offset >>> 0, (offset >>> 0) + (length >>> 0)];
  if (end <= bytes.length) return bytes.subarray(start, end);
  const name = start > bytes.length ? 'offset' : 'length';
  throw codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${name}" is outside of buffer bounds`);
}

/** Reads `(message, [offset, length,] [callback])`. */
function readConnectedArguments([message, offset, length, port, host]) {
  if (typeof length !== 'number') {
    const bytes = join(message);
    if (port || host) throw alreadyConnected();
    return { bytes, callback: offset };
  }
  const bytes = slice(message, offset, length);
  if (host || (port && typeof port !== 'function')) throw alreadyConnected();
  return { bytes, callback: port };
}

/** Reads `(message, [offset, length,] port, [host,] [callback])`. */
function readAddressedArguments([message, ...rest]) {
  const hasRange = rest[3] || (rest[2] && typeof rest[2] !== 'function');
  const bytes = hasRange ? slice(message, rest[0], rest[1]) : join(message);
  const [port, ...tail] = hasRange ? rest.slice(2) : rest;
  const [host, callback] = typeof tail[0] === 'function' ? [undefined, tail[0]] : tail;
  const portNumber = toPort(port, 'Port', 1);
  if (host !== undefined && host !== null) validateString(host, 'address');
  return { bytes, port: portNumber, host, callback };
}

/** Sends what is queued, until the kernel has no room. */
function flush(state) {
  while (state.handle && state.unsent.length > 0) {
    const { bytes, ip, host, port, callback } = state.unsent[0];
    const status = state.handle.send(bytes, ip, port);
    if (status < 0 && describeErrno(status)[0] === 'EAGAIN') {
      state.handle.whenWritable(() => flush(state));
      return;
    }
    state.unsent.shift();
    if (!callback) continue;
    if (status < 0) process.nextTick(callback, endpointError(status, 'send', host, port));
    else process.nextTick(callback, null, bytes.length);
  }
}

function enqueue(state, datagram) {
  if (state.unsent.push(datagram) === 1) flush(state);
}

function sendToHost(socket, datagram) {
  const state = socket[kState];
  const { host, callback } = datagram;
  resolveHost(socket, host, (error, ip) => {
    if (error) {
      process.nextTick(callback ?? (() => socket.emit('error', error)), error);
    } else if (!state.sendBlockList?.check(ip, socket.type === 'udp6' ? 'ipv6' : 'ipv4')) {
      enqueue(state, { ...datagram, ip });
    } else if (callback) {
      process.nextTick(callback, ipBlocked(ip));
    }
  });
}

export const sendMethods = {
  send(...args) {
    const state = this[kState];
    const isConnected = state.connection === DONE;
    const datagram = isConnected ? readConnectedArguments(args) : readAddressedArguments(args);
    if (typeof datagram.callback !== 'function') datagram.callback = undefined;
    openHandle(this);
    if (isConnected) enqueue(state, datagram);
    else whenBound(this, () => sendToHost(this, datagram));
  },

  sendto(message, offset, length, port, address, callback) {
    validateNumber(offset, 'offset');
    validateNumber(length, 'length');
    validateNumber(port, 'port');
    validateString(address, 'address');
    this.send(message, offset, length, port, address, callback);
  },

  getSendQueueSize() {
    return this[kState].unsent.reduce((size, { bytes }) => size + bytes.length, 0);
  },

  getSendQueueCount() {
    return this[kState].unsent.length;
  },
};
