// Errors that carry Node's `code`. Programs match on these codes and messages, so both are Node's.

import { load } from 'native:loader';
import { noteGap } from 'native:process';

const PRIMITIVE_TYPES = /^(string|function|number|object|Function|Object|boolean|bigint|symbol)$/;
const CLASS_NAME = /^([A-Z][a-z0-9]*)+$/;

const inspect = (value, options) => load('util/inspect/index.js').inspect(value, options);

function toStringWithCode() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * An instance of `Base` whose stack header and `toString` show the code, as Node's own errors do.
 * @param {ErrorConstructor} Base
 * @param {string} code
 * @param {string} message
 * @param {object} [properties] Copied onto the error.
 */
export function codedError(Base, code, message, properties) {
  const error = new Base(message);
  const hidden = { configurable: true, writable: true };
  // The header of a stack is made from the name, so the name carries the code while it is made.
  Object.defineProperty(error, 'name', { ...hidden, value: `${error.name} [${code}]` });
  Error.captureStackTrace?.(error, codedError);
  void error.stack;
  delete error.name;
  Object.defineProperty(error, 'toString', { ...hidden, value: toStringWithCode });
  error.code = code;
  return Object.assign(error, properties);
}

/** Joins words as a sentence does: "a", "a or b", "a, b, or c". */
export function listWords(words, conjunction = 'or') {
  if (words.length < 3) return words.join(` ${conjunction} `);
  return `${words.slice(0, -1).join(', ')}, ${conjunction} ${words.at(-1)}`;
}

/** What follows "Received " in a message about a value of the wrong type. */
export function describeValue(value) {
  if (value === null || value === undefined) return String(value);
  switch (typeof value) {
    case 'function':
      return `function ${value.name}`;
    case 'object':
      return value.constructor && 'name' in Object(value.constructor)
        ? `an instance of ${value.constructor.name}`
        : inspect(value, { depth: -1 });
    case 'string': {
      const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
      return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
    }
    case 'bigint':
      return `type bigint (${value}n)`;
    default:
      return `type ${typeof value} (${Object.is(value, -0) ? '-0' : String(value)})`;
  }
}

function describeExpected(expected) {
  const isPrimitive = (kind) => PRIMITIVE_TYPES.test(kind);
  let types = expected.filter(isPrimitive).map((type) => type.toLowerCase());
  const classes = expected.filter((kind) => !isPrimitive(kind) && CLASS_NAME.test(kind));
  const others = expected.filter((kind) => !isPrimitive(kind) && !CLASS_NAME.test(kind));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((type) => type !== 'object');
    classes.push('Object');
  }
  const phrases = [];
  if (types.length > 0) phrases.push(`${types.length > 1 ? 'one of' : 'of'} type ${listWords(types)}`);
  if (classes.length > 0) phrases.push(`an instance of ${listWords(classes)}`);
  if (others.length > 1) phrases.push(`one of ${listWords(others)}`);
  if (others.length === 1) phrases.push(/[A-Z]/.test(others[0]) ? `an ${others[0]}` : others[0]);
  return phrases.join(' or ');
}

const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * @param {string} name `'path'`, `'options.signal'` or `'first argument'`.
 * @param {string | string[]} expected Names of types (`'string'`) and of classes (`'Buffer'`).
 * @param {unknown} actual
 */
export function invalidArgType(name, expected, actual) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeValue(actual)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

export function invalidArgValue(name, value, reason = 'is invalid', Base = TypeError) {
  const text = inspect(value);
  const shown = text.length > 128 ? `${text.slice(0, 128)}...` : text;
  return codedError(
    Base,
    'ERR_INVALID_ARG_VALUE',
    `The ${roleOf(name)} '${name}' ${reason}. Received ${shown}`,
  );
}

function describeNumber(value) {
  const isWhole = typeof value === 'bigint' || Number.isInteger(value);
  if (!isWhole || (value <= 2 ** 32 && value >= -(2 ** 32))) return inspect(value);
  const grouped = String(value).replace(/(?<=[^-])(?=(.{3})+$)/g, '_');
  return typeof value === 'bigint' ? `${grouped}n` : grouped;
}

/** @param {string} range What follows "It must be ", such as `'>= 0 && <= 255'`. */
export function outOfRange(name, range, value) {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${describeNumber(value)}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {...(string | string[])} names An array stands for alternatives. */
export function missingArgs(...names) {
  const quoted = names.map((name) => `"${[name].flat().join('" or "')}"`);
  const noun = names.length === 1 ? 'argument' : 'arguments';
  return codedError(
    TypeError,
    'ERR_MISSING_ARGS',
    `The ${listWords(quoted, 'and')} ${noun} must be specified`,
  );
}

export function invalidReturnValue(expected, name, value) {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${describeValue(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

export const invalidThis = (type) =>
  codedError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);

export const invalidState = (reason, Base = Error) =>
  codedError(Base, 'ERR_INVALID_STATE', `Invalid state: ${reason}`);

export const illegalConstructor = () =>
  codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

export const unknownEncoding = (encoding) =>
  codedError(
    TypeError,
    'ERR_UNKNOWN_ENCODING',
    `Unknown encoding: ${typeof encoding === 'object' ? inspect(encoding) : String(encoding)}`,
  );

/** For a part of Node that Coil lacks. `docs/compatibility.md` lists each one. */
export function notImplemented(feature) {
  const message = `${feature} is not implemented in Coil`;
  noteGap(message);
  return codedError(Error, 'ERR_COIL_NOT_IMPLEMENTED', message);
}

export class AbortError extends Error {
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** What an operation fails with when `signal` aborts it. */
export const abortError = (signal) => new AbortError(undefined, { cause: signal?.reason });
