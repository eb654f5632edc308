// Checks what a function threw, or a promise rejected with, against what a test expects.

import { load } from 'native:loader';
import { kindOf } from 'native:util';
import { codedError, invalidArgType, invalidArgValue, invalidReturnValue } from '../internal/errors.js';
import { validateFunction } from '../internal/validators.js';
import { isError } from '../util/types/slots.js';
import { AssertionError } from './assertion-error.js';
import { isDeepStrictEqual } from './deep-equal.js';

/** The outcome of code that did not throw. */
const NOTHING = Symbol('nothing thrown');

const inspect = (value, options) => load('util/inspect/index.js').inspect(value, options);
const isRegExp = (value) => kindOf(value) === 'RegExp';
const isObject = (value) => typeof value === 'object' && value !== null;
const isErrorClass = (fn) => Object.prototype.isPrototypeOf.call(Error, fn) || fn === Error;
const isInstance = (value, fn) => fn.prototype !== undefined && value instanceof fn;
const isThenable = (value) =>
  kindOf(value) === 'Promise' ||
  (isObject(value) && typeof value.then === 'function' && typeof value.catch === 'function');

export function outcomeOfCall(fn) {
  validateFunction(fn, 'fn');
  try {
    fn();
    return NOTHING;
  } catch (error) {
    return error;
  }
}

/** @returns {Promise<[unknown]>} The outcome in an array, since it may itself be a thenable. */
export async function outcomeOfPromise(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (!isThenable(promise)) {
    if (typeof source === 'function') throw invalidReturnValue('instance of Promise', 'promiseFn', promise);
    throw invalidArgType('promiseFn', ['Function', 'Promise'], source);
  }
  try {
    await promise;
    return [NOTHING];
  } catch (error) {
    return [error];
  }
}

/** The name under which the compared properties of two errors are shown. */
class Comparison {}

const matchesPattern = (value, pattern) =>
  typeof value === 'string' && isRegExp(pattern) && pattern.exec(value) !== null;

const diffText = (actual, expected, message) =>
  load('assert/message.js').failureMessage({ actual, expected, message, operator: 'deepStrictEqual' });

function propertiesMismatch(actual, expected, message) {
  if (!isObject(actual)) return diffText(actual, expected, message);
  const keys = Object.keys(expected);
  if (expected instanceof Error) keys.push('name', 'message');
  if (keys.length === 0) throw invalidArgValue('error', expected, 'may not be an empty object');
  const agrees = (key) =>
    matchesPattern(actual[key], expected[key]) ||
    (key in actual && isDeepStrictEqual(actual[key], expected[key]));
  if (keys.every(agrees)) return undefined;
  if (message) return message;
  const ours = new Comparison();
  const theirs = new Comparison();
  for (const key of keys) {
    if (key in actual) ours[key] = actual[key];
    theirs[key] = matchesPattern(actual[key], expected[key]) ? actual[key] : expected[key];
  }
  return diffText(ours, theirs);
}

function classMismatch(actual, Class) {
  const opening = `The error is expected to be an instance of "${Class.name}". Received`;
  if (!isError(actual)) return `${opening} "${inspect(actual, { depth: -1 })}"`;
  const name = actual.constructor?.name || actual.name;
  const received =
    name === Class.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
  return `${opening} ${received}${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
}

/** @returns {string | undefined} Why `actual` is not what `expected` asks for. */
function mismatch(actual, expected, message) {
  if (isRegExp(expected)) {
    const text = String(actual);
    if (expected.exec(text) !== null) return undefined;
    return (
      message ||
      `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(text)}\n`
    );
  }
  if (typeof expected !== 'function') return propertiesMismatch(actual, expected, message);
  if (isInstance(actual, expected)) return undefined;
  if (isErrorClass(expected)) return message || classMismatch(actual, expected);
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : '';
  const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  return (
    message ||
    `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`
  );
}

/** A string in place of the expected error is the message, which is easy to mistake. */
function refuseAmbiguous(actual, message) {
  if ((isObject(actual) ? actual.message : actual) !== message) return;
  const reason = `The error${isObject(actual) ? ' message' : ''} "${message}" is identical to the message.`;
  throw codedError(
    TypeError,
    'ERR_AMBIGUOUS_ARGUMENT',
    `The "error/message" argument is ambiguous. ${reason}`,
  );
}

const nounOf = (operator) => (/reject/i.test(operator) ? 'rejection' : 'exception');
const ending = (message) => (message ? `: ${message}` : '.');

/**
 * @param {Function} assertion `throws` or `rejects`.
 * @param {unknown[]} args What followed its first argument.
 */
export function expectError(assertion, actual, args, diff) {
  const isMessageOnly = typeof args[0] === 'string' && args.length === 1;
  if (isMessageOnly) refuseAmbiguous(actual, args[0]);
  const expected = isMessageOnly ? undefined : args[0];
  const message = isMessageOnly ? args[0] : args[1];
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidArgType('error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  }
  const options = { expected, operator: assertion.name, stackStartFn: assertion, diff };
  if (actual === NOTHING) {
    const name = expected?.name ? ` (${expected.name})` : '';
    throw new AssertionError({
      ...options,
      message: `Missing expected ${nounOf(assertion.name)}${name}${ending(message)}`,
    });
  }
  const reason = expected ? mismatch(actual, expected, message) : undefined;
  if (reason === undefined) return;
  if (isError(reason)) throw reason;
  throw Object.assign(new AssertionError({ ...options, actual, message: reason }), {
    generatedMessage: !message,
  });
}

function isExpected(actual, expected) {
  if (isRegExp(expected)) return expected.exec(String(actual)) !== null;
  if (typeof expected !== 'function') throw invalidArgType('expected', ['Function', 'RegExp'], expected);
  return isInstance(actual, expected) || (!isErrorClass(expected) && expected.call({}, actual) === true);
}

/** @param {Function} assertion `doesNotThrow` or `doesNotReject`. */
export function expectNoError(assertion, actual, args, diff) {
  if (actual === NOTHING) return;
  const [expected, given] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (expected && !isExpected(actual, expected)) throw actual;
  const message = `Got unwanted ${nounOf(assertion.name)}${ending(given)}\nActual message: "${actual?.message}"`;
  throw new AssertionError({
    actual,
    expected,
    message,
    operator: assertion.name,
    stackStartFn: assertion,
    diff,
  });
}

function unwantedText(value) {
  if (typeof value !== 'object' || typeof value.message !== 'string') return inspect(value);
  return value.message === '' && value.constructor ? value.constructor.name : value.message;
}

/** The error of `ifError`. Its stack goes on with the frames of the error that it was given. */
export function unwantedError(assertion, actual, diff) {
  const message = `ifError got unwanted exception: ${unwantedText(actual)}`;
  const error = new AssertionError({
    actual,
    expected: null,
    message,
    operator: 'ifError',
    stackStartFn: assertion,
    diff,
  });
  const start = typeof actual.stack === 'string' ? actual.stack.indexOf('\n    at') : -1;
  if (start === -1) return error;
  const earlier = actual.stack.slice(start + 1).split('\n');
  const own = error.stack.split('\n');
  const shared = own.findIndex((line) => earlier.includes(line));
  error.stack = [...(shared === -1 ? own : own.slice(0, shared)), ...earlier].join('\n');
  return error;
}
