// The errors of sockets and servers.

import { errnoTable } from 'native:errors';
import { codedError, describeValue } from '../internal/errors.js';

let errnos;

/** `[code, description]` for a negative errno. */
export function describeErrno(errno) {
  errnos ??= new Map(errnoTable().map(([number, ...texts]) => [number, texts]));
  const unknown = `Unknown system error ${errno}`;
  return errnos.get(errno) ?? [unknown, unknown];
}

/** An error such as "read ECONNRESET". */
export function socketError(errno, syscall, detail = '') {
  const [code] = describeErrno(errno);
  return Object.assign(new Error(`${syscall} ${code}${detail && ` ${detail}`}`), { errno, code, syscall });
}

/** Throws for the negative result of a handle's method, and passes any other through. */
export function checked(result, syscall) {
  if (result < 0) throw socketError(result, syscall);
  return result;
}

/** Runs `step` where a throw would reach nobody, and returns a refusal of permission in place of its result. */
export function orRefusal(step) {
  try {
    return step();
  } catch (error) {
    if (error?.code !== 'ERR_ACCESS_DENIED') throw error;
    return error;
  }
}

const endpoint = (address, port) => (port > 0 ? `${address}:${port}` : (address ?? ''));

function withEndpoint(error, address, port) {
  error.address = address;
  if (port) error.port = port;
  return error;
}

/** An error such as "connect ECONNREFUSED 127.0.0.1:80". */
export function endpointError(errno, syscall, address, port, suffix = '') {
  return withEndpoint(socketError(errno, syscall, endpoint(address, port) + suffix), address, port);
}

/** An error such as "listen EADDRINUSE: address already in use 127.0.0.1:80". */
export function listenError(errno, address, port) {
  const [code, description] = describeErrno(errno);
  const error = new Error(`listen ${code}: ${description} ${endpoint(address, port)}`.trimEnd());
  return withEndpoint(Object.assign(error, { code, errno, syscall: 'listen' }), address, port);
}

export const connectionReset = (message) => Object.assign(new Error(message), { code: 'ECONNRESET' });

export const socketClosed = () => codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');

export const invalidIPAddress = (address) =>
  codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);

export const ipBlocked = (address) =>
  codedError(Error, 'ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`);

export const unsupportedDescriptor = (kind) =>
  codedError(
    TypeError,
    'ERR_INVALID_FD_TYPE',
    `Unsupported fd type: ${kind === 'invalid' ? 'UNKNOWN' : kind.toUpperCase()}`,
  );

export function badPort(name, port, lowest) {
  const message = `${name} should be ${lowest === 0 ? '>=' : '>'} 0 and < 65536. Received ${describeValue(port)}.`;
  return codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}
