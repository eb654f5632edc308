// Web IDL as the classes of fetch and WebSocket have it. Node takes those from undici, whose errors have no code.

import { definePairIterator } from './iteration.js';

const WIDE_CHARACTER = /[^\0-\xff]/;

export function requireArgumentCount(given, needed, operation) {
  if (given >= needed) return;
  const found = `${given > 0 ? 'only ' : ''}${given} found`;
  throw new TypeError(`${operation}: ${needed} argument${needed === 1 ? '' : 's'} required, but ${found}.`);
}

export function toByteString(value) {
  const text = `${value}`;
  const index = text.search(WIDE_CHARACTER);
  if (index < 0) return text;
  const fault = `the character at index ${index} has a value of ${text.charCodeAt(index)} which is greater than 255`;
  throw new TypeError(`Cannot convert argument to a ByteString because ${fault}.`);
}

export function toDictionary(value, operation) {
  if (value === undefined || value === null) return {};
  if (Object(value) === value) return value;
  throw new TypeError(`${operation}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

/**
 * Gives `Class` its iteration methods.
 * @type {(Class: Function, pairsOf: (instance: object) => [string, unknown][]) => void}
 */
export function addPairIteration(Class, pairsOf) {
  const { name, prototype } = Class;
  Object.assign(prototype, {
    keys() {
      return PairIterator.keys(this);
    },
    values() {
      return PairIterator.values(this);
    },
    entries() {
      return PairIterator.entries(this);
    },
    forEach(callback, thisArg = globalThis) {
      requireArgumentCount(arguments.length, 1, `${name}.forEach`);
      if (typeof callback !== 'function')
        throw new TypeError(
          `Failed to execute 'forEach' on '${name}': parameter 1 is not of type 'Function'.`,
        );
      PairIterator.forEach(this, callback, thisArg);
    },
  });
  const PairIterator = definePairIterator(
    Class,
    pairsOf,
    () => new TypeError(`'next' called on an object that does not implement interface ${name} Iterator.`),
  );
}
