// Puts the fixed text of a pattern, or a component that is to be matched, in the form that a parsed URL has.

import { URL } from '../url.js';

export const COMPONENTS = [
  'protocol',
  'username',
  'password',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
];
export const DEFAULT_PORTS = {
  __proto__: null,
  ftp: '21',
  file: undefined,
  http: '80',
  https: '443',
  ws: '80',
  wss: '443',
};

const assigned = (name, value) => Object.assign(new URL('https://host.invalid'), { [name]: value })[name];

function checked(isValid, value) {
  if (!isValid) throw new SyntaxError(`Invalid component ${value}`);
  return value;
}

/** Each throws for text that the component cannot hold. None is given an empty string. */
export const canonical = {
  protocol: (text) => new URL(`${text}://host.invalid`).protocol.slice(0, -1),
  username: (text) => assigned('username', text),
  password: (text) => assigned('password', text),
  hostname: (text) => new URL(`https://${checked(!/^[^/\\?#[]*[:@]|^[/\\]/.test(text), text)}`).hostname,
  ipv6Hostname: (text) => checked(/^[\da-f[\]:]*$/i.test(text), text).toLowerCase(),
  port(text) {
    const port = Number(/^\d+/.exec(text.replace(/[\t\n\r]/g, ''))?.[0]);
    return `${checked(port <= 0xffff, port)}`;
  },
  // A piece from the middle of a path must not gain a slash, nor have a leading dot resolved.
  pathname: (text) =>
    text[0] === '/' ? assigned('pathname', text) : assigned('pathname', `/-${text}`).slice(2),
  opaquePathname: (text) => new URL(`data:-${text}-`).pathname.slice(1).replace(/-$/, ''),
  search: (text) => assigned('search', `?${text}`).slice(1),
  hash: (text) => assigned('hash', `#${text}`).slice(1),
};

export function componentsOf(url) {
  const { username, password, hostname, port, pathname } = url;
  return {
    protocol: url.protocol.slice(0, -1),
    username,
    password,
    hostname,
    port,
    pathname,
    search: url.search.slice(1),
    hash: url.hash.slice(1),
  };
}
