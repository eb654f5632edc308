// The header methods of an outgoing message. The headers themselves are in a native table.

import {
  deleteHeader,
  findHeader,
  isFieldValue,
  isToken,
  listHeaders,
  putHeader,
  renderHead,
} from 'native:http';
import { invalidArgType } from '../../internal/errors.js';
import { validateString } from '../../internal/validators.js';
import { headersSent, invalidCharacter, invalidToken, trailersWithoutChunks } from '../errors.js';
import { kHeaderTable, kUniqueHeaders } from '../symbols.js';
import { validateHeaderName, validateHeaderValue } from '../validate.js';

// What `renderHead` answers when there is more to do. `crates/node-http/src/head.rs` has the same numbers.
const EXPECTS = 1;
const NEEDS_CHUNKS = 2;

/** The names that `options.uniqueHeaders` lists, in lower case, or null. */
export const parseUniqueHeaders = (names) =>
  Array.isArray(names) ? names.map((name) => name.toLowerCase()) : null;

function pairsOf(list) {
  const pairs = [];
  for (let i = 0; i < list.length; i += 2) pairs.push([list[i], list[i + 1]]);
  return pairs;
}

const storedPairs = (message) => pairsOf(listHeaders(message[kHeaderTable]));

/** Throws the error that explains why the native side refused one of `pairs`. */
function refuse(pairs) {
  for (const [name, value] of pairs) {
    validateHeaderName(name);
    for (const item of Array.isArray(value) ? value : [value]) validateHeaderValue(name, item);
  }
  throw invalidCharacter('header content');
}

function trailerLines(name, value, uniqueNames) {
  if (typeof name !== 'string' || !isToken(name)) throw invalidToken('Trailer name', name);
  const values = Array.isArray(value) ? value : [value];
  const texts = values.length < 2 || uniqueNames?.includes(name.toLowerCase()) ? [values.join('; ')] : values;
  return texts.map((text) => {
    const line = `${name}: ${text}`;
    if (!isFieldValue(line)) throw invalidCharacter('trailer content', name);
    return `${line}\r\n`;
  });
}

const kOutHeaders = Symbol('kOutHeaders');

const outHeadersProperty = {
  configurable: true,
  get() {
    if (!this[kHeaderTable]) return null;
    const entries = storedPairs(this).map((pair) => [pair[0].toLowerCase(), pair]);
    return Object.setPrototypeOf(Object.fromEntries(entries), null);
  },
  set(table) {
    this[kHeaderTable] = null;
    for (const pair of Object.values(table ?? {})) {
      this[kHeaderTable] = putHeader(this[kHeaderTable], pair[0], pair[1]) ?? refuse([pair]);
    }
  },
};

/** Adapters find Node's table of headers by the description of its symbol. Here, they read a copy. */
export const exposeHeaderTable = (target) => Object.defineProperty(target, kOutHeaders, outHeadersProperty);

export const headerMethods = {
  setHeader(name, value) {
    if (this._header) throw headersSent('set');
    this[kHeaderTable] = putHeader(this[kHeaderTable], name, value) ?? refuse([[name, value]]);
    return this;
  },

  setHeaders(headers) {
    if (this._header) throw headersSent('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw invalidArgType('headers', ['Headers', 'Map'], headers);
    }
    // `Headers` yields each cookie on its own, and setting them one by one would keep only the last.
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  },

  appendHeader(name, value) {
    if (this._header) throw headersSent('append');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    const earlier = findHeader(this[kHeaderTable], name);
    if (earlier === undefined) return this.setHeader(name, value);
    putHeader(this[kHeaderTable], name, [earlier, value].flat(), true);
    return this;
  },

  getHeader(name) {
    if (typeof name !== 'string') validateString(name, 'name');
    return findHeader(this[kHeaderTable], name);
  },

  hasHeader(name) {
    if (typeof name !== 'string') validateString(name, 'name');
    return findHeader(this[kHeaderTable], name) !== undefined;
  },

  getRawHeaderNames() {
    return storedPairs(this).map(([name]) => name);
  },

  getHeaderNames() {
    return storedPairs(this).map(([name]) => name.toLowerCase());
  },

  getHeaders() {
    const list = listHeaders(this[kHeaderTable]);
    const headers = Object.create(null);
    for (let i = 0; i < list.length; i += 2) headers[list[i].toLowerCase()] = list[i + 1];
    return headers;
  },

  removeHeader(name) {
    validateString(name, 'name');
    if (this._header) throw headersSent('remove');
    // These four would otherwise be added back when the head is written.
    const key = name.toLowerCase();
    if (key === 'connection') this._removedConnection = true;
    else if (key === 'content-length') this._removedContLen = true;
    else if (key === 'transfer-encoding') this._removedTE = true;
    else if (key === 'date') this.sendDate = false;
    deleteHeader(this[kHeaderTable], name);
  },

  addTrailers(headers) {
    this._trailer = '';
    const pairs = Array.isArray(headers) ? headers : Object.entries(headers);
    this._trailer = pairs
      .flatMap(([name, value]) => trailerLines(name, value, this[kUniqueHeaders]))
      .join('');
  },

  _renderHeaders() {
    if (this._header) throw headersSent('render');
    return Object.fromEntries(storedPairs(this));
  },

  /**
   * Makes `_header`, and settles how the body is framed and whether the connection stays open.
   * @param {string} startLine
   * @param {object | unknown[] | null} headers The native table, an object, a flat list or a list of pairs.
   */
  _storeHeader(startLine, headers) {
    const problem = renderHead(this, startLine, headers, this[kUniqueHeaders]);
    if (problem === 0) return;
    if (problem === EXPECTS) this._send('');
    else if (problem === NEEDS_CHUNKS) throw trailersWithoutChunks();
    else if (headers === this[kHeaderTable]) refuse(storedPairs(this));
    else if (!Array.isArray(headers)) refuse(Object.entries(headers));
    else refuse(Array.isArray(headers[0]) ? headers : pairsOf(headers));
  },
};
