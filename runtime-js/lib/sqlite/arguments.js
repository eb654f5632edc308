// Checks for node:sqlite, whose errors are worded unlike those of other modules.

import { typedArrayName } from '../util/types/slots.js';

const isUint8Array = (value) => typedArrayName(value) === 'Uint8Array';

const KINDS = {
  'a boolean': (value) => typeof value === 'boolean',
  'a string': (value) => typeof value === 'string',
  'a function': (value) => typeof value === 'function',
  'an integer': (value) => typeof value === 'number' && (value | 0) === value,
  'an object': (value) => Object(value) === value,
  'a Uint8Array': isUint8Array,
};

/** An error that does not show its code in its first line. */
export const failure = (Base, code, message) => Object.assign(new Base(message), { code });

export const invalidState = (message) => failure(Error, 'ERR_INVALID_STATE', message);

export const wrongType = (name, kind) =>
  failure(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${kind}.`);

/**
 * @param {unknown} value
 * @param {string} name
 * @param {keyof KINDS} kind
 */
export function checked(value, name, kind) {
  if (!KINDS[kind](value)) throw wrongType(name, kind);
  return value;
}

/**
 * Reads the options that `kinds` names, and leaves out those that are undefined.
 * @param {unknown} options
 * @param {Record<string, keyof KINDS>} kinds
 */
export function readOptions(options, kinds, label = 'options') {
  checked(options, label, 'an object');
  const found = { __proto__: null };
  for (const [name, kind] of Object.entries(kinds)) {
    const value = options[name];
    if (value !== undefined) found[name] = checked(value, `${label}.${name}`, kind);
  }
  return found;
}

/**
 * SQLite reads a `file:` URL itself, with its query.
 * @returns {string | Uint8Array}
 */
export function readLocation(path) {
  const location = typeof path?.href === 'string' ? path.href : path;
  const isUsable =
    typeof location === 'string' ? !location.includes('\0') : isUint8Array(location) && !location.includes(0);
  if (!isUsable) throw wrongType('path', 'a string, Uint8Array, or URL without null bytes');
  if (location !== path && !location.startsWith('file:')) {
    throw failure(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file:');
  }
  return location;
}

/** Classes that scripts cannot construct take this first. */
export const INTERNAL = Symbol('internal');

export function requireInternal(key) {
  if (key !== INTERNAL) throw failure(Error, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}
