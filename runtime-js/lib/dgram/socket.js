// dgram.Socket: making, binding, connecting and closing it, and receiving.

import { UdpHandle } from 'native:dgram';
import { descriptorKind } from 'native:net';
import { activeChannels } from '../diagnostics_channel/active.js';
import EventEmitter from '../events/index.js';
import { codedError } from '../internal/errors.js';
import { kOwner } from '../internal/owner.js';
import {
  validateAbortSignal,
  validateFunction,
  validateString,
  validateUint32,
} from '../internal/validators.js';
import { closeOnAbort, toPort, validateBlockList } from '../net/arguments.js';
import {
  checked,
  endpointError,
  ipBlocked,
  orRefusal,
  socketError,
  unsupportedDescriptor,
} from '../net/errors.js';
import { sharing } from '../net/sharing.js';
import { bindHandle, IPV6_ONLY, REUSE_ADDRESS, REUSE_PORT, wildcardAddress } from './bind.js';
import { optionMethods } from './options.js';
import { sendMethods } from './send.js';
import {
  alreadyConnected,
  DONE,
  failBind,
  kState,
  NOT_STARTED,
  notConnected,
  openHandle,
  resolveHost,
  UNDER_WAY,
  waitForBind,
  whenBound,
} from './state.js';

const ignore = () => {};

export function Socket(given, onMessage) {
  EventEmitter.call(this);
  const options = typeof given === 'object' && given !== null ? given : { type: given };
  const { type, lookup, signal, recvBufferSize, sendBufferSize, receiveBlockList, sendBlockList } = options;
  if (recvBufferSize) validateUint32(recvBufferSize, 'options.recvBufferSize');
  if (sendBufferSize) validateUint32(sendBufferSize, 'options.sendBufferSize');
  if (receiveBlockList) validateBlockList(receiveBlockList, 'options.receiveBlockList');
  if (sendBlockList) validateBlockList(sendBlockList, 'options.sendBlockList');
  if (lookup !== undefined) validateFunction(lookup, 'lookup');
  if (type !== 'udp4' && type !== 'udp6') {
    throw codedError(
      TypeError,
      'ERR_SOCKET_BAD_TYPE',
      'Bad socket type specified. Valid types are: udp4, udp6',
    );
  }
  validateAbortSignal(signal);

  this.type = type;
  this[kState] = {
    handle: new UdpHandle(type === 'udp6'),
    binding: NOT_STARTED,
    connection: NOT_STARTED,
    isReceiving: false,
    onListening: ignore,
    waiting: undefined,
    unsent: [],
    reuseAddr: options.reuseAddr,
    reusePort: options.reusePort,
    ipv6Only: options.ipv6Only,
    lookup,
    recvBufferSize,
    sendBufferSize,
    receiveBlockList,
    sendBlockList,
  };
  this[kState].handle[kOwner] = this;
  if (typeof onMessage === 'function') this.on('message', onMessage);
  if (signal) closeOnAbort(this, signal, () => this[kState].handle && this.close());
  activeChannels.get('udp.socket')?.publish({ socket: this });
}

Object.setPrototypeOf(Socket.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Socket, EventEmitter);

function startReceiving(socket) {
  const state = socket[kState];
  state.handle.onerror = (status) => socket.emit('error', socketError(status, 'recvmsg'));
  state.handle.onmessage = (message, address, family, port) => {
    if (state.receiveBlockList?.check(address, family)) return;
    socket.emit('message', message, { address, family, port, size: message.length });
  };
  state.handle.recvStart();
  state.isReceiving = true;
  state.binding = DONE;
  state.onListening = ignore;
  if (state.recvBufferSize) socket.setRecvBufferSize(state.recvBufferSize);
  if (state.sendBufferSize) socket.setSendBufferSize(state.sendBufferSize);
  socket.emit('listening');
}

/** Receives on a handle that was bound elsewhere. */
function switchTo(socket, handle) {
  const state = socket[kState];
  if (!state.handle.hasRef()) handle.unref();
  state.handle.close();
  state.handle = handle;
  handle[kOwner] = socket;
  startReceiving(socket);
}

function acquire(socket, query, isExclusive, toError) {
  const state = socket[kState];
  if (!isExclusive && sharing.request) {
    sharing.request(socket, query, (status, handle) => {
      if (!state.handle) handle?.close();
      else if (status) failBind(socket, toError(status));
      else switchTo(socket, handle);
    });
    return;
  }
  const error = orRefusal(() => {
    const status = bindHandle(state.handle, query);
    return status < 0 ? toError(status) : undefined;
  });
  if (error) failBind(socket, error);
  else startReceiving(socket);
}

function bindDescriptor(socket, { fd, exclusive }) {
  const query = { address: null, port: null, addressType: socket.type, fd, flags: 0 };
  if (exclusive || !sharing.request) {
    const kind = descriptorKind(fd);
    if (kind !== 'udp') throw unsupportedDescriptor(kind);
    checked(socket[kState].handle.open(fd), 'open');
    startReceiving(socket);
  } else {
    acquire(socket, query, false, (status) => socketError(status, 'open'));
  }
}

function bindAddress(socket, { port, address, exclusive }) {
  const { reuseAddr, reusePort, ipv6Only } = socket[kState];
  const flags = (reuseAddr ? REUSE_ADDRESS : 0) | (reusePort ? REUSE_PORT : 0) | (ipv6Only ? IPV6_ONLY : 0);
  resolveHost(socket, address || wildcardAddress(socket.type), (error, ip) => {
    if (error) {
      failBind(socket, error);
      return;
    }
    const query = { address: ip, port, addressType: socket.type, fd: -1, flags };
    acquire(socket, query, exclusive || reusePort, (status) => endpointError(status, 'bind', ip, port));
  });
}

/** Connects to `ip`, and returns the error if that fails. */
function associate({ handle, sendBlockList }, ip, host, port, type) {
  if (sendBlockList?.check(ip, type === 'udp6' ? 'ipv6' : 'ipv4')) return ipBlocked(ip);
  const status = handle.connect(ip, port);
  return status < 0 ? endpointError(status, 'connect', host, port) : undefined;
}

function connectBound(socket, port, host, callback) {
  const state = socket[kState];
  if (callback) socket.once('connect', callback);
  resolveHost(socket, host, (lookupError, ip) => {
    const error = lookupError || associate(state, ip, host, port, socket.type);
    state.connection = error ? NOT_STARTED : DONE;
    process.nextTick(() => {
      if (!error) {
        socket.emit('connect');
      } else if (callback) {
        socket.removeListener('connect', callback);
        callback(error);
      } else {
        socket.emit('error', error);
      }
    });
  });
}

function addressOf(handle, method) {
  const address = {};
  checked(handle[method](address), method);
  return address;
}

Object.assign(Socket.prototype, sendMethods, optionMethods, {
  bind(...args) {
    const [first, second] = args;
    const state = this[kState];
    openHandle(this);
    if (state.binding !== NOT_STARTED)
      throw codedError(Error, 'ERR_SOCKET_ALREADY_BOUND', 'Socket is already bound');
    state.binding = UNDER_WAY;
    if (typeof args.at(-1) === 'function') {
      state.onListening = args.pop();
      this.once('listening', state.onListening);
    }

    if (first instanceof UdpHandle) switchTo(this, first);
    else if (Number.isInteger(first?.fd) && first.fd > 0) bindDescriptor(this, first);
    else if (typeof first === 'object' && first !== null) bindAddress(this, first);
    else bindAddress(this, { port: args[0], address: typeof second === 'function' ? undefined : second });
    return this;
  },

  connect(port, ...rest) {
    const portNumber = toPort(port, 'Port', 1);
    const [host = '', callback] = typeof rest[0] === 'function' ? [undefined, rest[0]] : rest;
    validateString(host, 'address');
    const state = this[kState];
    if (state.connection !== NOT_STARTED) throw alreadyConnected();
    state.connection = UNDER_WAY;
    whenBound(this, () => connectBound(this, portNumber, host, callback));
  },

  disconnect() {
    const state = this[kState];
    if (state.connection !== DONE) throw notConnected();
    checked(openHandle(this).disconnect(), 'connect');
    state.connection = NOT_STARTED;
  },

  close(callback) {
    const state = this[kState];
    if (typeof callback === 'function') this.on('close', callback);
    if (state.waiting) {
      waitForBind(this, () => this.close());
      return this;
    }
    openHandle(this).close();
    state.handle = null;
    state.isReceiving = false;
    process.nextTick(() => this.emit('close'));
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (this[kState].handle) await new Promise((resolve) => this.close(resolve));
  },

  address() {
    return addressOf(openHandle(this), 'getsockname');
  },

  remoteAddress() {
    const handle = openHandle(this);
    if (this[kState].connection !== DONE) throw notConnected();
    return addressOf(handle, 'getpeername');
  },

  ref() {
    this[kState].handle?.ref();
    return this;
  },

  unref() {
    this[kState].handle?.unref();
    return this;
  },
});
