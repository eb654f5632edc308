// Checks and conversions of arguments, with Node's coded errors. The classes of fetch word theirs as in `undici.js`.

import { load } from 'native:loader';

/** @type {(value: unknown) => string} */
export const toUSVString = (value) => `${value}`.toWellFormed();

/** @type {(given: number, ...names: string[]) => void} */
export function requireArguments(given, ...names) {
  if (given < names.length) throw load('internal/errors.js').missingArgs(...names);
}

/** @type {(value: unknown, name: string) => void} */
export function validateDictionary(value, name) {
  if (Object(value) !== value) throw load('internal/errors.js').invalidArgType(name, 'Object', value);
}
