import { UdpHandle } from 'native:dgram';

/** Bits of a query's `flags`. */
export const IPV6_ONLY = 1;
export const REUSE_ADDRESS = 4;
export const REUSE_PORT = 256;

export const wildcardAddress = (type) => (type === 'udp6' ? '::' : '0.0.0.0');

/** Binds `handle` as `query` says, and returns 0 or a negative errno. */
export function bindHandle(handle, { address, port, addressType, fd, flags }) {
  if (Number.isInteger(fd) && fd >= 0) return handle.open(fd);
  const has = (bit) => (flags & bit) !== 0;
  const ip = address || wildcardAddress(addressType);
  return handle.bind(ip, Number(port) & 0xffff, has(IPV6_ONLY), has(REUSE_ADDRESS), has(REUSE_PORT));
}

/**
 * @param {{ address?: string, port?: number, addressType: 'udp4' | 'udp6', fd?: number, flags?: number }} query
 * @returns {UdpHandle | number} A bound handle, or a negative errno.
 */
export function bindUdp(query) {
  const handle = new UdpHandle(query.addressType === 'udp6');
  const status = bindHandle(handle, query);
  return status < 0 ? status : handle;
}
