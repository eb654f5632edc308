// The lenient parser behind `url.parse`.

import { load, requireBuiltin } from 'native:loader';
import { hostToASCII } from 'native:url';
import { isScript, isSlashed } from './schemes.js';

const MAX_HOSTNAME = 255;
const PATH_AND_QUERY = /^(\/\/?(?!\/)[^?#@\s\\]*)(\?[^#\s]*)?$/;
const PROTOCOL = /^[a-z\d.+-]+:/i;
const CREDENTIALS_AND_HOST = /^\/\/[^@/]+@[^@/]+/;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const ENDS_HOST = /[ "%';<>\\^`{|}]/;
const FORBIDDEN_IN_HOST = /[\0\t\n\r #%/<>?@\\^|]/;

const isBlank = (character) => character <= ' ' || character === '\xa0' || character === '\ufeff';

export const percentEscape = (character) =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** Trims the text, and reads the backslashes before its query as slashes, as browsers do. */
function tidy(text) {
  let start = 0;
  let end = text.length;
  while (start < end && isBlank(text[start])) start++;
  while (end > start && isBlank(text[end - 1])) end--;
  const trimmed = text.slice(start, end);
  return trimmed.includes('\\') ? trimmed.replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/')) : trimmed;
}

/** Splits `url.host` into `url.hostname` and `url.port`. */
export function splitHost(url) {
  const port = /:(\d*)$/.exec(url.host);
  if (port?.[1]) url.port = port[1];
  const hostname = port ? url.host.slice(0, port.index) : url.host;
  if (hostname) url.hostname = hostname;
}

function checkedHostname(hostname, isBracketed, input) {
  if (hostname === '' || hostname.length > MAX_HOSTNAME) return '';
  const name = isBracketed ? hostname.toLowerCase() : hostToASCII(hostname.toLowerCase());
  // Mapping to ASCII can make delimiters, which would let the host be read as another.
  const isMisleading = name === '' || FORBIDDEN_IN_HOST.test(name) || (!isBracketed && /[:[\]]/.test(name));
  if (isMisleading) throw load('url/errors.js').invalidUrl(input);
  return name;
}

/** Sets the credentials and the host from the start of `text`, and returns what follows them. */
function takeAuthority(url, text, input) {
  const length = text.search(/[/?#]|$/);
  const authority = text.slice(0, length).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at !== -1) url.auth = decodeURIComponent(authority.slice(0, at));
  const address = authority.slice(at + 1);
  url.host = address.split(ENDS_HOST, 1)[0];
  let rest = address.slice(url.host.length) + text.slice(length);
  splitHost(url);

  let hostname = url.hostname ?? '';
  const isBracketed = hostname[0] === '[' && hostname.endsWith(']');
  const colon = isBracketed ? -1 : hostname.indexOf(':');
  if (colon !== -1) {
    const message = `The URL ${input} is invalid. Future versions of Node.js will throw an error.`;
    load('util/deprecate.js').warnDeprecated(message, 'DEP0170');
    rest = `/${hostname.slice(colon)}${rest}`;
    hostname = hostname.slice(0, colon);
  }
  hostname = checkedHostname(hostname, isBracketed, input);
  url.host = url.port ? `${hostname}:${url.port}` : hostname;
  url.hostname = isBracketed ? hostname.slice(1, -1) : hostname;
  return isBracketed && rest[0] !== '/' ? `/${rest}` : rest;
}

function setQuery(url, search, parsesQuery) {
  url.search = search ?? null;
  url.query = parsesQuery
    ? requireBuiltin('querystring').parse(search?.slice(1))
    : (search?.slice(1) ?? null);
}

/** Fills in the fields of `url`, a new `Url`. */
export function parseInto(url, input, parsesQuery, slashesDenoteHost) {
  let rest = tidy(input);
  const simple = slashesDenoteHost ? null : PATH_AND_QUERY.exec(rest);
  if (simple) {
    url.pathname = simple[1];
    setQuery(url, simple[2], parsesQuery);
    url.path = rest;
    url.href = rest;
    return;
  }

  const scheme = PROTOCOL.exec(rest)?.[0];
  if (scheme) {
    url.protocol = scheme.toLowerCase();
    rest = rest.slice(scheme.length);
  }
  if (!isScript(url.protocol)) {
    if (rest.startsWith('//') && (scheme || slashesDenoteHost || CREDENTIALS_AND_HOST.test(rest))) {
      url.slashes = true;
      rest = rest.slice(2);
    }
    if (url.slashes || (scheme && !isSlashed(scheme))) rest = takeAuthority(url, rest, input);
    rest = rest.replace(UNSAFE, percentEscape);
  }

  const [, pathname, search, hash] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest);
  url.hash = hash ?? null;
  setQuery(url, search, parsesQuery);
  url.pathname = pathname || (url.hostname && isSlashed(url.protocol) ? '/' : null);
  url.path = pathOf(url);
  url.href = url.format();
}

export const pathOf = ({ pathname, search }) =>
  pathname || search ? (pathname || '') + (search || '') : null;
