// The legacy URL API: `url.parse`, `url.format` and `url.resolve`.

import { load } from 'native:loader';
import { isCalledFromPackage } from 'native:util';
import { urls } from '../../util/types/brands.js';
import { formatLegacy, formatWhatwg } from './format.js';
import { parseInto, splitHost } from './parse.js';

const FIELDS = {
  protocol: null,
  slashes: null,
  auth: null,
  host: null,
  port: null,
  hostname: null,
  hash: null,
  search: null,
  query: null,
  pathname: null,
  path: null,
  href: null,
};

export function Url() {
  Object.assign(this, FIELDS);
}

Object.assign(Url.prototype, {
  parse(input, parseQueryString, slashesDenoteHost) {
    if (typeof input !== 'string') throw load('internal/errors.js').invalidArgType('url', 'string', input);
    parseInto(this, input, parseQueryString, slashesDenoteHost);
    return this;
  },

  format() {
    return formatLegacy(this);
  },

  resolve(reference) {
    return this.resolveObject(toUrl(reference, false, true)).format();
  },

  resolveObject(reference) {
    const target = Object.assign(new Url(), this);
    load('url/legacy/resolve.js').resolveInto(
      target,
      typeof reference === 'string' ? toUrl(reference, false, true) : reference,
    );
    target.href = target.format();
    return target;
  },

  parseHost() {
    splitHost(this);
  },
});

function toUrl(input, parseQueryString, slashesDenoteHost) {
  return input instanceof Url ? input : new Url().parse(input, parseQueryString, slashesDenoteHost);
}

let hasWarned = false;

export function parse(input, parseQueryString, slashesDenoteHost) {
  // The author of an application can do nothing about a package's use.
  if (!hasWarned && !isCalledFromPackage()) {
    hasWarned = true;
    process.emitWarning(
      '`url.parse()` behavior is not standardized and prone to errors that have security implications. Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.',
      'DeprecationWarning',
      'DEP0169',
    );
  }
  return toUrl(input, parseQueryString, slashesDenoteHost);
}

export function format(url, options) {
  if (typeof url === 'string') return toUrl(url).format();
  if (typeof url !== 'object' || url === null) {
    throw load('internal/errors.js').invalidArgType('urlObject', ['Object', 'string'], url);
  }
  if (!urls.has(url)) return formatLegacy(url);
  if (options) load('internal/validators.js').validateObject(options, 'options');
  return options ? formatWhatwg(url, options) : url.href;
}

export const resolve = (base, reference) => toUrl(base, false, true).resolve(reference);

export const resolveObject = (base, reference) =>
  base ? toUrl(base, false, true).resolveObject(reference) : reference;
