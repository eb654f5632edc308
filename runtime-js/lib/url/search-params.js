// `URLSearchParams`

import { load } from 'native:loader';
import { parseForm, serializeForm } from 'native:url';
import { requireArguments, toUSVString } from '../internal/web-idl/arguments.js';
import { refuseCloning } from '../internal/transfer.js';
import { INSPECT, defineInterface } from '../internal/web-idl/interface.js';
import { definePairIterator } from '../internal/web-idl/iteration.js';

const errors = () => load('internal/errors.js');
const parseQuery = (query) => parseForm(query[0] === '?' ? query.slice(1) : query);

function toPair(pair) {
  const isIterable = Object(pair) === pair && typeof pair[Symbol.iterator] === 'function';
  const items = isIterable ? Array.from(pair, toUSVString) : [];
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
  return [...new Map(keys.map((key) => [toUSVString(key), toUSVString(init[key])]))];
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
    pairs.push([toUSVString(name), toUSVString(value)]);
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
    const replacement = [toUSVString(name), toUSVString(value)];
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
    return ParamsIterator.entries(this);
  }

  forEach(callback, thisArg = undefined) {
    pairsOf(this);
    if (typeof callback !== 'function') throw errors().invalidArgType('callback', 'Function', callback);
    ParamsIterator.forEach(this, callback, thisArg);
  }

  keys() {
    return ParamsIterator.keys(this);
  }

  values() {
    return ParamsIterator.values(this);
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
  const wantedName = toUSVString(name);
  const wantedValue = value === undefined ? undefined : toUSVString(value);
  return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
}

refuseCloning(URLSearchParams);
defineInterface(URLSearchParams);

const ParamsIterator = definePairIterator(URLSearchParams, pairsOf, () =>
  errors().invalidThis('URLSearchParamsIterator'),
);

Object.defineProperty(ParamsIterator.prototype, INSPECT, {
  configurable: true,
  writable: true,
  value(depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const items = ParamsIterator.remaining(this).map((item) => inspect(item, options));
    return showList('URLSearchParams Iterator', items, options);
  },
});
