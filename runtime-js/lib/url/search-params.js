// `URLSearchParams`

import { load } from 'native:loader';
import { parseForm, serializeForm } from 'native:url';
import { INSPECT, exposeInterface } from '../internal/web-idl.js';

const errors = () => load('internal/errors.js');
const text = (value) => `${value}`.toWellFormed();
const parseQuery = (query) => parseForm(query[0] === '?' ? query.slice(1) : query);

function requireArguments(given, ...names) {
  if (given < names.length) throw errors().missingArgs(...names);
}

function toPair(pair) {
  const isIterable = Object(pair) === pair && typeof pair[Symbol.iterator] === 'function';
  const items = isIterable ? Array.from(pair, text) : [];
  if (items.length !== 2) throw load('url/errors.js').invalidPair();
  return items;
}

function initialPairs(init) {
  if (init === undefined || init === null) return [];
  if (Object(init) !== init) return parseQuery(`${init}`);
  const iterate = init[Symbol.iterator];
  if (typeof iterate === 'function') return Array.from(init, toPair);
  if (iterate !== undefined && iterate !== null) throw load('url/errors.js').pairsNotIterable();
  const keys = Reflect.ownKeys(init).filter((key) => Object.prototype.propertyIsEnumerable.call(init, key));
  return [...new Map(keys.map((key) => [text(key), text(init[key])]))];
}

function showList(name, entries, options) {
  const isLong =
    entries.some((entry) => entry.includes('\n')) ||
    entries.join(', ').replace(/\x1b\[\d+m/g, '').length > options.breakLength;
  return isLong ? `${name} {\n  ${entries.join(',\n  ')} }` : `${name} { ${entries.join(', ')} }`;
}

let pairsOf;

/** Makes `params` stand for `query`, and has it call `onChange` whenever a script changes it. */
export let attachParams;

export class URLSearchParams {
  /** @type {[string, string][]} */
  #pairs;
  #onChange;

  static {
    pairsOf = (params) => {
      if (typeof params !== 'object' || params === null || !(#pairs in params))
        throw errors().invalidThis('URLSearchParams');
      return params.#pairs;
    };
    attachParams = (params, query, onChange) => {
      params.#pairs = parseQuery(query);
      params.#onChange = onChange;
    };
  }

  constructor(init = undefined) {
    this.#pairs = initialPairs(init);
  }

  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange?.();
  }

  get size() {
    return pairsOf(this).length;
  }

  append(name, value) {
    const pairs = pairsOf(this);
    requireArguments(arguments.length, 'name', 'value');
    pairs.push([text(name), text(value)]);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    const pairs = pairsOf(this);
    requireArguments(arguments.length, 'name');
    const matches = matcher(name, value);
    this.#replace(pairs.filter((pair) => !matches(pair)));
  }

  get(name) {
    const pairs = pairsOf(this);
    requireArguments(arguments.length, 'name');
    return pairs.find(matcher(name))?.[1] ?? null;
  }

  getAll(name) {
    const pairs = pairsOf(this);
    requireArguments(arguments.length, 'name');
    return pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  has(name, value = undefined) {
    const pairs = pairsOf(this);
    requireArguments(arguments.length, 'name');
    return pairs.some(matcher(name, value));
  }

  set(name, value) {
    const pairs = pairsOf(this);
    requireArguments(arguments.length, 'name', 'value');
    const replacement = [text(name), text(value)];
    const first = pairs.findIndex((pair) => pair[0] === replacement[0]);
    pairs[first === -1 ? pairs.length : first] = replacement;
    this.#replace(
      first === -1 ? pairs : pairs.filter((pair) => pair === replacement || pair[0] !== replacement[0]),
    );
  }

  sort() {
    const sorted = pairsOf(this).sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
    this.#replace(sorted);
  }

  entries() {
    return new ParamsIterator(this, (pair) => [...pair]);
  }

  forEach(callback, thisArg = undefined) {
    pairsOf(this);
    if (typeof callback !== 'function') throw errors().invalidArgType('callback', 'Function', callback);
    for (let i = 0; i < this.#pairs.length; i++)
      callback.call(thisArg, this.#pairs[i][1], this.#pairs[i][0], this);
  }

  keys() {
    return new ParamsIterator(this, (pair) => pair[0]);
  }

  values() {
    return new ParamsIterator(this, (pair) => pair[1]);
  }

  toString() {
    return serializeForm(pairsOf(this));
  }

  [INSPECT](depth, options, inspect) {
    const pairs = pairsOf(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    const entries = pairs.map(([name, value]) => `${inspect(name, options)} => ${inspect(value, options)}`);
    return entries.length === 0
      ? `${this.constructor.name} {}`
      : showList(this.constructor.name, entries, options);
  }
}

function matcher(name, value) {
  const wantedName = text(name);
  const wantedValue = value === undefined ? undefined : text(value);
  return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
}

/** Reads the live list, so that it sees changes that are made as it goes. */
class ParamsIterator extends Iterator {
  #params;
  #select;
  #index = 0;

  constructor(params, select) {
    super();
    pairsOf(params);
    this.#params = params;
    this.#select = select;
  }

  next() {
    if (!(#params in Object(this))) throw errors().invalidThis('URLSearchParamsIterator');
    const pair = pairsOf(this.#params)[this.#index];
    if (pair === undefined) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#select(pair), done: false };
  }

  [INSPECT](depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const rest = pairsOf(this.#params).slice(this.#index).map(this.#select);
    return showList(
      'URLSearchParams Iterator',
      rest.map((item) => inspect(item, options)),
      options,
    );
  }
}

exposeInterface(URLSearchParams);
exposeInterface(ParamsIterator, 'URLSearchParams Iterator');
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});
