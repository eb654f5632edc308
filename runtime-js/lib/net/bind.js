import { descriptorKind, ListenerHandle } from 'native:net';
import { describeErrno } from './errors.js';

/** Bits of a query's `flags`. */
export const IPV6_ONLY = 1;
export const REUSE_PORT = 2;

/** The `addressType` of a Unix socket's path. */
export const PATH = -1;

const INVALID_ARGUMENT = -22;

const hasDescriptor = ({ fd }) => fd >= 0 && fd !== null;

function bind(handle, query) {
  const { address, port, addressType, fd, flags = 0 } = query;
  if (hasDescriptor(query)) {
    const status = handle.open(fd);
    // Node has one error for every descriptor that is no socket, open or not.
    return status < 0 && describeErrno(status)[0] === 'EBADF' ? INVALID_ARGUMENT : status;
  }
  if (addressType === PATH) return handle.bindPath(address);
  const bindTo = (ip) => handle.bind(ip, port ?? 0, (flags & IPV6_ONLY) !== 0, (flags & REUSE_PORT) !== 0);
  if (address) return bindTo(address);
  const status = bindTo('::');
  return status === 0 || describeErrno(status)[0] === 'EADDRINUSE' ? status : bindTo('0.0.0.0');
}

/**
 * Makes a listener that is bound but does not listen yet. With no address, it takes every interface,
 * on IPv6 too where the machine has it.
 * @param {{ address?: string, port?: number, addressType?: number, fd?: number, flags?: number }} query
 * @returns {ListenerHandle | number} The handle, or a negative errno.
 */
export function bindListener(query) {
  const isPipe = hasDescriptor(query) ? descriptorKind(query.fd) === 'pipe' : query.addressType === PATH;
  const handle = new ListenerHandle(isPipe);
  let status = -1;
  try {
    status = bind(handle, query);
  } finally {
    if (status < 0) handle.close();
  }
  return status < 0 ? status : handle;
}
