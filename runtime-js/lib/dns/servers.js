// The text form of a name server: an IP address, with a port when that is not 53.

import { canonicalAddress } from 'native:net';
import { validateArray, validateString } from '../internal/validators.js';
import { invalidIPAddress } from '../net/errors.js';
import { isIP } from '../net/ip.js';

const DNS_PORT = 53;
const WITH_PORT = /^(?:\[(?<v6>[^[\]]+)\]|(?<v4>[\d.]+))(?::(?<port>\d{1,5}))?$/;

function parseServer(text) {
  const { v6, v4, port } = isIP(text) ? { v6: text } : (WITH_PORT.exec(text)?.groups ?? {});
  const family = isIP(v6 ?? v4);
  if (family === 0 || port > 65535) throw invalidIPAddress(text);
  return { address: canonicalAddress(v6 ?? v4, family === 6), port: Number(port) || DNS_PORT };
}

/** @returns {{ address: string, port: number }[]} */
export function parseServers(list) {
  validateArray(list, 'servers');
  const servers = new Map();
  list.forEach((text, index) => {
    validateString(text, `servers[${index}]`);
    const server = parseServer(text);
    servers.set(formatServer(server), server);
  });
  return [...servers.values()];
}

export function formatServer({ address, port }) {
  if (port === DNS_PORT) return address;
  return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
}
