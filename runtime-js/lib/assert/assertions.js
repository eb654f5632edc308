// The assertions. Whatever builds an error is loaded when one first fails.

import { load } from 'native:loader';
import { kindOf } from 'native:util';

/** The options of each `Assert` instance. An assertion that is called on anything else has the defaults. */
export const optionsOf = new WeakMap();

const errors = () => load('internal/errors.js');
const exceptions = () => load('assert/exceptions.js');
const inspect = (value) => load('util/inspect/index.js').inspect(value);
const diffOf = (receiver) => optionsOf.get(receiver)?.diff;
const failure = (receiver, options) =>
  load('assert/assertion-error.js').failure({ diff: diffOf(receiver), ...options });

let comparisons;

function deep() {
  comparisons ??= load('assert/deep-equal.js');
  return comparisons;
}

// biome-ignore lint/suspicious/noDoubleEquals: this is what loose equality means
const isLooselyEqual = (a, b) => a == b || Object.is(a, b);
const isDeepEqual = (a, b) => deep().isDeepEqual(a, b);
const isDeepStrictEqual = (a, b, receiver) =>
  deep().isDeepStrictEqual(a, b, optionsOf.get(receiver)?.skipPrototype);
const isPartiallyEqual = (a, b) => deep().isPartialDeepStrictEqual(a, b);

/** An assertion that `compare` gives `wanted` for its two values. */
function comparing(name, compare, wanted, operator = name) {
  function assertion(actual, expected, message) {
    if (arguments.length < 2) throw errors().missingArgs('actual', 'expected');
    if (compare(actual, expected, this) === wanted) return;
    throw failure(this, { actual, expected, message, operator, stackStartFn: assertion });
  }
  return Object.defineProperty(assertion, 'name', { value: name });
}

function matching(name, wanted, complaint) {
  function assertion(text, regexp, message) {
    if (kindOf(regexp) !== 'RegExp') throw errors().invalidArgType('regexp', 'RegExp', regexp);
    const isText = typeof text === 'string';
    if (isText && (regexp.exec(text) !== null) === wanted) return;
    const reason = isText
      ? `The input ${complaint} the regular expression ${inspect(regexp)}. Input:\n\n${inspect(text)}\n`
      : `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
    const generated = message ? undefined : reason;
    throw failure(this, {
      actual: text,
      expected: regexp,
      message,
      generated,
      operator: name,
      stackStartFn: assertion,
    });
  }
  return Object.defineProperty(assertion, 'name', { value: name });
}

/** A new function that does what `assert.ok` does. */
export function createOk(name) {
  function assertion(...args) {
    if (args[0]) return;
    const [actual, message] = args;
    let generated;
    if (args.length === 0) generated = 'No value argument passed to `assert.ok()`';
    else if (message === undefined || message === null) generated = load('assert/source.js').falsyMessage();
    throw failure(this, {
      actual,
      expected: true,
      message,
      generated,
      operator: '==',
      stackStartFn: assertion,
    });
  }
  return Object.defineProperty(assertion, 'name', { value: name });
}

function fail(...args) {
  if (args.length < 2) {
    const generated = (args[0] ?? undefined) === undefined ? 'Failed' : undefined;
    throw failure(this, { message: args[0], generated, operator: 'fail', stackStartFn: fail });
  }
  load('util/deprecate.js').warnDeprecated(
    'assert.fail() with more than one argument is deprecated. Please use assert.strictEqual() instead or only pass a message.',
    'DEP0094',
  );
  const [actual, expected, message, operator = args.length === 2 ? '!=' : 'fail', stackStartFn = fail] = args;
  throw failure(this, { actual, expected, message, operator, stackStartFn });
}

function throws(fn, ...args) {
  const { expectError, outcomeOfCall } = exceptions();
  expectError(throws, outcomeOfCall(fn), args, diffOf(this));
}

function doesNotThrow(fn, ...args) {
  const { expectNoError, outcomeOfCall } = exceptions();
  expectNoError(doesNotThrow, outcomeOfCall(fn), args, diffOf(this));
}

async function rejects(source, ...args) {
  const [outcome] = await exceptions().outcomeOfPromise(source);
  exceptions().expectError(rejects, outcome, args, diffOf(this));
}

async function doesNotReject(source, ...args) {
  const [outcome] = await exceptions().outcomeOfPromise(source);
  exceptions().expectNoError(doesNotReject, outcome, args, diffOf(this));
}

function ifError(value) {
  if (value !== null && value !== undefined) throw exceptions().unwantedError(ifError, value, diffOf(this));
}

export const assertions = {
  ok: createOk('ok'),
  fail,
  equal: comparing('equal', isLooselyEqual, true, '=='),
  notEqual: comparing('notEqual', isLooselyEqual, false, '!='),
  deepEqual: comparing('deepEqual', isDeepEqual, true),
  notDeepEqual: comparing('notDeepEqual', isDeepEqual, false),
  deepStrictEqual: comparing('deepStrictEqual', isDeepStrictEqual, true),
  notDeepStrictEqual: comparing('notDeepStrictEqual', isDeepStrictEqual, false),
  strictEqual: comparing('strictEqual', Object.is, true),
  notStrictEqual: comparing('notStrictEqual', Object.is, false),
  partialDeepStrictEqual: comparing('partialDeepStrictEqual', isPartiallyEqual, true),
  match: matching('match', true, 'did not match'),
  doesNotMatch: matching('doesNotMatch', false, 'was expected to not match'),
  throws,
  rejects,
  doesNotThrow,
  doesNotReject,
  ifError,
};

/** What strict mode puts in place of the loose assertions. */
export const strictReplacements = {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
};
