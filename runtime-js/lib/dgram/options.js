// The options of a UDP socket: hops, multicast and buffer sizes.

import { codedError, missingArgs } from '../internal/errors.js';
import { validateNumber, validateString } from '../internal/validators.js';
import { checked, describeErrno } from '../net/errors.js';
import { openHandle } from './state.js';

function setHops(socket, method, ttl) {
  validateNumber(ttl, 'ttl');
  checked(openHandle(socket)[method](ttl | 0), method);
  return ttl;
}

function changeMembership(socket, method, group, networkInterface, source) {
  const isJoining = method.startsWith('add');
  const via = networkInterface === undefined || networkInterface === null ? undefined : `${networkInterface}`;
  checked(openHandle(socket).setMembership(isJoining, `${group}`, via, source), method);
}

function changeGroup(socket, method, group, networkInterface) {
  openHandle(socket);
  if (!group) throw missingArgs('multicastAddress');
  changeMembership(socket, method, group, networkInterface);
}

function changeSource(socket, method, source, group, networkInterface) {
  openHandle(socket);
  validateString(source, 'sourceAddress');
  validateString(group, 'groupAddress');
  changeMembership(socket, method, group, networkInterface, source);
}

/** Sets the size of the 'recv' or the 'send' buffer, or reads it when `size` is 0. */
function bufferSize(socket, direction, size) {
  if (size >>> 0 !== size) {
    throw codedError(TypeError, 'ERR_SOCKET_BAD_BUFFER_SIZE', 'Buffer size must be a positive integer');
  }
  const errno = openHandle(socket).bufferSize(direction === 'recv', size);
  if (errno >= 0) return errno;
  const [code, message] = describeErrno(errno);
  const syscall = `uv_${direction}_buffer_size`;
  const text = `Could not get or set buffer size: ${syscall} returned ${code} (${message})`;
  const error = codedError(Error, 'ERR_SOCKET_BUFFER_SIZE', text, {
    info: { errno, code, message, syscall },
    errno,
    syscall,
  });
  throw Object.defineProperty(error, 'name', { value: 'SystemError', configurable: true, writable: true });
}

export const optionMethods = {
  setBroadcast(flag) {
    checked(openHandle(this).setBroadcast(Boolean(flag)), 'setBroadcast');
  },

  setTTL(ttl) {
    return setHops(this, 'setTTL', ttl);
  },

  setMulticastTTL(ttl) {
    return setHops(this, 'setMulticastTTL', ttl);
  },

  setMulticastLoopback(flag) {
    checked(openHandle(this).setMulticastLoopback(Boolean(flag)), 'setMulticastLoopback');
    return flag;
  },

  setMulticastInterface(interfaceAddress) {
    const handle = openHandle(this);
    validateString(interfaceAddress, 'interfaceAddress');
    checked(handle.setMulticastInterface(interfaceAddress), 'setMulticastInterface');
  },

  addMembership(multicastAddress, interfaceAddress) {
    changeGroup(this, 'addMembership', multicastAddress, interfaceAddress);
  },

  dropMembership(multicastAddress, interfaceAddress) {
    changeGroup(this, 'dropMembership', multicastAddress, interfaceAddress);
  },

  addSourceSpecificMembership(sourceAddress, groupAddress, interfaceAddress) {
    changeSource(this, 'addSourceSpecificMembership', sourceAddress, groupAddress, interfaceAddress);
  },

  dropSourceSpecificMembership(sourceAddress, groupAddress, interfaceAddress) {
    changeSource(this, 'dropSourceSpecificMembership', sourceAddress, groupAddress, interfaceAddress);
  },

  setRecvBufferSize(size) {
    bufferSize(this, 'recv', size);
  },

  setSendBufferSize(size) {
    bufferSize(this, 'send', size);
  },

  getRecvBufferSize() {
    return bufferSize(this, 'recv', 0);
  },

  getSendBufferSize() {
    return bufferSize(this, 'send', 0);
  },
};
