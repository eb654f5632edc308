// Conversions between URLs, paths and the options of a request.

import { load, requireBuiltin } from 'native:loader';
import { domainToUnicode, encodeFilePath } from 'native:url';

const errors = () => load('url/errors.js');
const newUrl = (href) => new (load('url/url.js').URL)(href);

/** True for any implementation of the WHATWG `URL`, and false for a result of `url.parse`. */
export function isURL(value) {
  return Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);
}

function toFileUrl(value) {
  if (typeof value !== 'string' && !isURL(value)) {
    throw load('internal/errors.js').invalidArgType('path', ['string', 'URL'], value);
  }
  const url = typeof value === 'string' ? newUrl(value) : value;
  if (url.protocol !== 'file:') throw errors().invalidScheme('file');
  return url;
}

/** The path of a file URL in the platform's form, still percent-encoded. */
function encodedPath(url, isWindows) {
  if (!isWindows) {
    if (url.hostname !== '') throw errors().invalidFileHost();
    return url.pathname;
  }
  const path = url.pathname.replaceAll('/', '\\');
  if (url.hostname !== '') return `\\\\${domainToUnicode(url.hostname)}${path}`;
  if (!/^\\[a-z]:/i.test(path)) throw errors().invalidFilePath('must be absolute', url);
  return path.slice(1);
}

export function fileURLToPath(value, options = undefined) {
  const url = toFileUrl(value);
  const isWindows = options?.windows;
  if ((isWindows ? /%2f|%5c/i : /%2f/i).test(url.pathname)) {
    throw errors().invalidFilePath(`must not include encoded ${isWindows ? '\\ or /' : '/'} characters`, url);
  }
  return decodeURIComponent(encodedPath(url, isWindows));
}

/** For a path whose bytes are not UTF-8. */
export function fileURLToPathBuffer(value, options = undefined) {
  return requireBuiltin('querystring').unescapeBuffer(encodedPath(toFileUrl(value), options?.windows));
}

function windowsFileUrl(path) {
  const share = /^\\\\(?:\?\\UNC\\)?([^\\]*)(\\.*)?$/s.exec(path);
  if (share === null) {
    const suffix = /[\\/]$/.test(path) ? '\\' : '';
    const full = requireBuiltin('path').win32.resolve(path).replace(/\\$/, '') + suffix;
    return `file:///${encodeFilePath(full.replaceAll('\\', '/').replace(/^\//, ''))}`;
  }
  const [, host, rest] = share;
  if (host === '' || rest === undefined) {
    const reason = rest === undefined ? 'Missing UNC resource path' : 'Empty UNC servername';
    throw load('internal/errors.js').invalidArgValue('path', path, reason);
  }
  return `file://${host === '?' ? '' : host}${encodeFilePath(rest.replaceAll('\\', '/'))}`;
}

export function pathToFileURL(path, options = undefined) {
  if (typeof path !== 'string') throw load('internal/errors.js').invalidArgType('path', 'string', path);
  if (options?.windows) return newUrl(windowsFileUrl(path));
  const full = requireBuiltin('path').resolve(path);
  return newUrl(`file://${encodeFilePath(full)}${path.endsWith('/') && full !== '/' ? '/' : ''}`);
}

export function urlToHttpOptions(url) {
  if (Object(url) !== url) throw load('internal/errors.js').invalidArgType('url', 'Object', url);
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const bareHost = hostname?.[0] === '[' ? hostname.slice(1, -1) : hostname;
  const options = { __proto__: null, ...url, protocol, hostname: bareHost, hash, search, pathname };
  options.path = `${pathname || ''}${search || ''}`;
  options.href = href;
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = [username, password].map(decodeURIComponent).join(':');
  return options;
}
