import { load } from 'native:loader';

const isIterableObject = (value) => Object(value) === value && typeof value[Symbol.iterator] === 'function';

/** `undefined` unless `value` is an object with a working iterator. */
function itemsOf(value) {
  if (!isIterableObject(value)) return undefined;
  if (Array.isArray(value)) return [...value];
  const iterator = value[Symbol.iterator]();
  return typeof iterator?.next === 'function' ? [...{ [Symbol.iterator]: () => iterator }] : undefined;
}

const invalidArgument = (message) =>
  load('internal/errors.js').codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);

export const dataCloneError = (message) =>
  new (load('internal/dom-exception.js').DOMException)(message, 'DataCloneError');

/** The objects to move, from the second argument of `postMessage`: a list of them, or `{ transfer }`. */
export function transferListOf(given) {
  if (given === undefined || given === null) return [];
  if (Object(given) !== given) throw invalidArgument('Optional transferList argument must be an iterable');
  const list = itemsOf(given);
  if (list) return list;
  const { transfer = [] } = given;
  const listed = itemsOf(transfer);
  if (listed) return listed;
  throw invalidArgument('Optional options.transfer argument must be an iterable');
}

/** The objects to move, from the options of `structuredClone`. */
export function transferOptionOf(options) {
  if (options === undefined || options === null) return [];
  const context = "Failed to execute 'structuredClone'";
  if (Object(options) !== options)
    throw invalidArgument(`${context}: Options cannot be converted to a dictionary`);
  const { transfer = [] } = options;
  if (!isIterableObject(transfer)) {
    throw invalidArgument(`${context}: transfer in Options can not be converted to sequence.`);
  }
  return [...transfer];
}
