// The limits of one connection.

import { failure, readOptions } from './arguments.js';

/** In the order of SQLite's numbers for them. */
const NAMES = [
  'length',
  'sqlLength',
  'column',
  'exprDepth',
  'compoundSelect',
  'vdbeOp',
  'functionArg',
  'attach',
  'likePatternLength',
  'variableNumber',
  'triggerDepth',
];
/** SQLite lowers this to the most that it allows. */
const LARGEST = 2 ** 31 - 1;

const negative = (what) => failure(RangeError, 'ERR_OUT_OF_RANGE', `${what} must be non-negative.`);

/** @returns {Record<string, number>} */
export function readLimits(limits) {
  const found = readOptions(
    limits,
    Object.fromEntries(NAMES.map((name) => [name, 'an integer'])),
    'options.limits',
  );
  for (const name in found) if (found[name] < 0) throw negative(`The "options.limits.${name}" argument`);
  return found;
}

function checkedLimit(value) {
  if (value === Infinity) return LARGEST;
  if (typeof value !== 'number' || (value | 0) !== value) {
    throw failure(
      TypeError,
      'ERR_INVALID_ARG_TYPE',
      'Limit value must be a non-negative integer or Infinity.',
    );
  }
  if (value < 0) throw negative('Limit value');
  return value;
}

/** An object whose properties read and change the limits of `handle`. */
export function limitsOf(handle) {
  const accessors = NAMES.map((name, number) => [
    name,
    {
      enumerable: true,
      get: () => handle.limit(number, -1),
      set: (value) => void handle.limit(number, checkedLimit(value)),
    },
  ]);
  return Object.defineProperties({}, Object.fromEntries(accessors));
}
