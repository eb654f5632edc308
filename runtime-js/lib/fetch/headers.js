import { isToken } from 'native:http';
import { defineInterface } from '../internal/web-idl/interface.js';
import { addPairIteration, requireArgumentCount, toByteString } from '../internal/web-idl/undici.js';

const OUTER_WHITESPACE = /^[\t\n\r ]+|(?<![\t\n\r ])[\t\n\r ]+$/g;
const FORBIDDEN_IN_VALUE = /[\0\n\r]/;

function checkedName(given, operation) {
  const name = toByteString(given);
  if (!isToken(name)) throw new TypeError(`Headers.${operation}: "${name}" is an invalid header name.`);
  return name;
}

function checkedValue(given, operation) {
  const value = toByteString(given).replace(OUTER_WHITESPACE, '');
  if (FORBIDDEN_IN_VALUE.test(value))
    throw new TypeError(`Headers.${operation}: "${value}" is an invalid header value.`);
  return value;
}

/** The entries of a `Headers`, with no checks and no guard. */
export class HeaderList {
  /** @type {Map<string, { name: string, values: string[] }>} By the name in lower case. */
  #entries = new Map();
  #sorted = null;

  /** @param {string[]} raw Names and values in turn. */
  static fromRaw(raw) {
    const list = new HeaderList();
    for (let i = 0; i < raw.length; i += 2) list.append(raw[i], raw[i + 1]);
    return list;
  }

  has(key) {
    return this.#entries.has(key);
  }

  valuesOf(key) {
    return this.#entries.get(key)?.values ?? [];
  }

  get(key) {
    return this.#entries.get(key)?.values.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  set(name, value) {
    this.#entries.set(name.toLowerCase(), { name, values: [value] });
    this.#sorted = null;
  }

  setDefault(key, value) {
    if (!this.has(key)) this.set(key, value);
  }

  append(name, value) {
    const entry = this.#entries.get(name.toLowerCase());
    if (entry) entry.values.push(value);
    else this.set(name, value);
    this.#sorted = null;
  }

  delete(key) {
    this.#entries.delete(key);
    this.#sorted = null;
  }

  clone() {
    const copy = new HeaderList();
    for (const [key, { name, values }] of this.#entries)
      copy.#entries.set(key, { name, values: [...values] });
    return copy;
  }

  /** In the order in which they were added, and as they were spelt. */
  asWritten() {
    return Array.from(this.#entries, ([key, { name }]) => [name, this.get(key)]);
  }

  /** As iteration shows them: in lower case, sorted, and with each cookie on its own. */
  sorted() {
    this.#sorted ??= [...this.#entries.keys()]
      .sort()
      .flatMap((key) =>
        (key === 'set-cookie' ? this.valuesOf(key) : [this.get(key)]).map((value) => [key, value]),
      );
    return this.#sorted;
  }
}

function pairsIn(init) {
  if (Object(init) !== init) {
    const kinds = 'sequence<sequence<ByteString>>, record<ByteString, ByteString>';
    throw new TypeError(`Headers constructor: Argument 1 could not be converted to one of: ${kinds}.`);
  }
  if (typeof init[Symbol.iterator] !== 'function') return Object.entries(init);
  return Array.from(init, (item) => {
    if (Object(item) !== item)
      throw new TypeError('Headers constructor: expected name/value pair to be iterable.');
    const pair = [...item];
    if (pair.length === 2) return pair;
    throw new TypeError(
      `Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`,
    );
  });
}

/** The list inside a `Headers`. */
export let listOf;
/** A `Headers` that shows `list`. */
export let headersOver;

export class Headers {
  #list;
  #isImmutable = false;

  static {
    listOf = (headers) => headers.#list;
    headersOver = (list, isImmutable) => {
      const headers = new Headers();
      headers.#list = list;
      headers.#isImmutable = isImmutable;
      return headers;
    };
  }

  constructor(init = undefined) {
    const isHeaders = Object(init) === init && #list in init;
    this.#list = isHeaders ? init.#list.clone() : new HeaderList();
    if (init === undefined || isHeaders) return;
    for (const [name, value] of pairsIn(init)) {
      this.#list.append(checkedName(name, 'append'), checkedValue(value, 'append'));
    }
  }

  get #writableList() {
    if (this.#isImmutable) throw new TypeError('immutable');
    return this.#list;
  }

  append(name, value) {
    requireArgumentCount(arguments.length, 2, 'Headers.append');
    this.#writableList.append(checkedName(name, 'append'), checkedValue(value, 'append'));
  }

  set(name, value) {
    requireArgumentCount(arguments.length, 2, 'Headers.set');
    this.#writableList.set(checkedName(name, 'set'), checkedValue(value, 'set'));
  }

  delete(name) {
    requireArgumentCount(arguments.length, 1, 'Headers.delete');
    this.#writableList.delete(checkedName(name, 'delete').toLowerCase());
  }

  get(name) {
    requireArgumentCount(arguments.length, 1, 'Headers.get');
    return this.#list.get(checkedName(name, 'get').toLowerCase());
  }

  has(name) {
    requireArgumentCount(arguments.length, 1, 'Headers.has');
    return this.#list.has(checkedName(name, 'has').toLowerCase());
  }

  getSetCookie() {
    return [...this.#list.valuesOf('set-cookie')];
  }
}

addPairIteration(Headers, (headers) => listOf(headers).sorted());
defineInterface(Headers, (headers) => Object.fromEntries(listOf(headers).asWritten()));
