// Turns both kinds of URL object into text.

import { requireBuiltin } from 'native:loader';
import { domainToUnicode } from 'native:url';
import { percentEscape } from './parse.js';
import { isSlashed } from './schemes.js';

const withPrefix = (prefix, text) => (text === '' || text[0] === prefix ? text : prefix + text);

function authorityOf({ auth, host, hostname, port }) {
  if (!host && !hostname) return '';
  const credentials = auth ? `${requireBuiltin('querystring').escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return credentials + host;
  const needsBrackets = hostname.includes(':') && !(hostname[0] === '[' && hostname.endsWith(']'));
  return `${credentials}${needsBrackets ? `[${hostname}]` : hostname}${port ? `:${port}` : ''}`;
}

export function formatLegacy(url) {
  const protocol = !url.protocol || url.protocol.endsWith(':') ? url.protocol || '' : `${url.protocol}:`;
  const query =
    !url.search && typeof url.query === 'object' ? requireBuiltin('querystring').stringify(url.query) : '';
  const search = withPrefix('?', (url.search || query).replaceAll('#', '%23'));
  let authority = authorityOf(url);
  let pathname = `${url.pathname || ''}`.replace(/[#?]/g, percentEscape);
  if (url.slashes || (isSlashed(protocol) && authority !== '')) {
    authority = `//${authority}`;
    pathname = withPrefix('/', pathname);
  } else if (protocol === 'file:') {
    authority = '//';
  }
  return protocol + authority + pathname + search + withPrefix('#', url.hash || '');
}

export function formatWhatwg(url, { auth, fragment, search, unicode }) {
  const isOff = (option) => option !== undefined && option !== null && !option;
  const copy = new url.constructor(url.href);
  if (isOff(auth)) Object.assign(copy, { username: '', password: '' });
  if (isOff(fragment)) copy.hash = '';
  if (isOff(search)) copy.search = '';
  const { href, hostname, protocol, username, password } = copy;
  if (!unicode || hostname === '') return href;
  const start = href.indexOf(hostname, username || password ? href.indexOf('@') : protocol.length);
  return href.slice(0, start) + (domainToUnicode(hostname) || hostname) + href.slice(start + hostname.length);
}
