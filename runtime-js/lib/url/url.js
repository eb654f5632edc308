// The WHATWG `URL`. The binding parses and edits; an instance holds the parts as strings.

import { load } from 'native:loader';
import { origin, parse, update } from 'native:url';
import { refuseCloning } from '../internal/transfer.js';
import { INSPECT, defineInterface, fieldsOf, showFields } from '../internal/web-idl/interface.js';
import { urls } from '../util/types/brands.js';

const SHOWN = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'searchParams',
  'hash',
];

function requireUrl(argumentCount) {
  if (argumentCount === 0) throw load('internal/errors.js').missingArgs('url');
}

const optionalText = (value) => (value === undefined ? undefined : `${value}`);

function parseOrThrow(input, base) {
  const parts = parse(input, base);
  if (parts === undefined) throw load('url/errors.js').invalidUrl(input, base);
  return parts;
}

export class URL {
  /** `[href, protocol, username, password, host, hostname, port, pathname, search, hash]` */
  #parts;
  #params;
  /** Set when `#params` has changed. The query is rebuilt at the next read, so that many appends take linear time. */
  #isStale = false;

  constructor(input, base = undefined) {
    requireUrl(arguments.length);
    this.#parts = parseOrThrow(`${input}`, optionalText(base));
  }

  static {
    urls.has = (object) => #parts in object;
  }

  #current() {
    if (this.#isStale) this.#parts = update(this.#parts[0], 'search', this.#params.toString());
    this.#isStale = false;
    return this.#parts;
  }

  static #set(url, name, value) {
    // A wrong receiver is reported before a wrong value.
    void url.#parts;
    const text = `${value}`;
    url.#parts = update(url.#current()[0], name, text);
  }

  #resetParams() {
    this.#isStale = false;
    if (this.#params === undefined) return;
    load('url/search-params.js').attachParams(this.#params, this.#parts[8], () => {
      this.#isStale = true;
    });
  }

  toString() {
    return this.#current()[0];
  }

  get href() {
    return this.#current()[0];
  }
  set href(value) {
    void this.#parts;
    this.#parts = parseOrThrow(`${value}`);
    this.#resetParams();
  }

  get origin() {
    return origin(this.#parts[0]);
  }
  get protocol() {
    return this.#parts[1];
  }
  set protocol(value) {
    URL.#set(this, 'protocol', value);
  }
  get username() {
    return this.#parts[2];
  }
  set username(value) {
    URL.#set(this, 'username', value);
  }
  get password() {
    return this.#parts[3];
  }
  set password(value) {
    URL.#set(this, 'password', value);
  }
  get host() {
    return this.#parts[4];
  }
  set host(value) {
    URL.#set(this, 'host', value);
  }
  get hostname() {
    return this.#parts[5];
  }
  set hostname(value) {
    URL.#set(this, 'hostname', value);
  }
  get port() {
    return this.#parts[6];
  }
  set port(value) {
    URL.#set(this, 'port', value);
  }
  get pathname() {
    return this.#parts[7];
  }
  set pathname(value) {
    URL.#set(this, 'pathname', value);
  }
  get search() {
    return this.#current()[8];
  }
  set search(value) {
    URL.#set(this, 'search', value);
    this.#resetParams();
  }

  get searchParams() {
    if (this.#params === undefined) {
      this.#params = new (load('url/search-params.js').URLSearchParams)();
      this.#resetParams();
    }
    return this.#params;
  }

  get hash() {
    return this.#parts[9];
  }
  set hash(value) {
    URL.#set(this, 'hash', value);
  }

  toJSON() {
    return this.#current()[0];
  }

  [INSPECT](depth, options, inspect) {
    if (depth < 0) return `${this.constructor.name} {}`;
    return showFields(this, fieldsOf(this, SHOWN), depth, options, inspect);
  }

  static canParse(input, base = undefined) {
    requireUrl(arguments.length);
    return parse(`${input}`, optionalText(base)) !== undefined;
  }

  static parse(input, base = undefined) {
    requireUrl(arguments.length);
    const href = parse(`${input}`, optionalText(base))?.[0];
    return href === undefined ? null : new URL(href);
  }

  static createObjectURL(blob) {
    return load('url/object-urls.js').createObjectURL(blob);
  }

  static revokeObjectURL(url) {
    requireUrl(arguments.length);
    load('url/object-urls.js').revokeObjectURL(`${url}`);
  }
}

refuseCloning(URL);
defineInterface(URL);
for (const name of ['canParse', 'parse', 'createObjectURL', 'revokeObjectURL'])
  Object.defineProperty(URL, name, { enumerable: true });
