// Evaluates an input without any effect, for previews and completion.
//
// It runs in a new realm that has only the builtins that compute, and sees the program's variables through a
// membrane. Calling one of the program's functions, getters or traps, or changing one of its objects, is refused.

import { fileOfFunction } from 'native:repl';
import { createContext, globalOf, realmOf } from '../../vm/context.js';
import { runSource } from '../../vm/script.js';
import { Membrane } from './membrane.js';
import { dataOf, findProperty, globalObjectOf, isOpaque, isPrimitive, lexicalsOf } from './reflect.js';

const { getOwnPropertyDescriptor, getOwnPropertyNames, hasOwn } = Object;

const TIME_LIMIT_MS = 250;
const MOST_LOADS = 4;

/** These words queue jobs, load modules or pause. With `catch`, code could get hold of an error of this realm. */
const UNSAFE_WORDS = /\b(?:async|await|catch|debugger|import|using)\b/;
/** The time limit cannot stop one operation on a huge integer. */
const HUGE_POWER = /(?:\*\*|<<)[\s(]*[\d_]{6,}n/;

const PURE_GLOBALS = new Set(
  `Array BigInt Boolean Date Error Function JSON Map Math Number Object RangeError ReferenceError Reflect RegExp Set
   String Symbol SyntaxError TypeError decodeURI decodeURIComponent encodeURI encodeURIComponent isFinite isNaN
   parseFloat parseInt`.split(/\s+/),
);

/** Whether `value` is still the builtin that is called `name`. */
function isBuiltin(value, name) {
  if (isPrimitive(value) || isOpaque(value)) return false;
  if (typeof value !== 'function') return dataOf(value, Symbol.toStringTag) === name;
  return fileOfFunction(value) === undefined && dataOf(value, 'name') === name;
}

/** Lets the scratch realm's builtins stand for those of `global`, with whatever the program has added to them. */
function pairBuiltins(membrane, scratch, globals) {
  const pairs = [];
  for (const global of globals) {
    for (const name of PURE_GLOBALS) {
      const original = dataOf(global, name);
      if (!isBuiltin(original, name)) continue;
      pairs.push([original, scratch[name]]);
      if (hasOwn(scratch[name], 'prototype'))
        pairs.push([dataOf(original, 'prototype'), scratch[name].prototype]);
    }
  }
  for (const [original, standIn] of pairs) membrane.pair(original, standIn);
  for (const [original, standIn] of pairs) {
    for (const key of getOwnPropertyNames(original)) {
      if (hasOwn(standIn, key)) continue;
      Reflect.defineProperty(standIn, key, membrane.describe(getOwnPropertyDescriptor(original, key)));
    }
  }
}

function restrict(scratch, membrane) {
  for (const name of getOwnPropertyNames(scratch))
    if (!PURE_GLOBALS.has(name)) Reflect.deleteProperty(scratch, name);
  const refused = membrane.standInFor(() => {});
  scratch.Array.fromAsync = refused;
  scratch.Math.random = refused;
  scratch.Symbol.for = refused;
  // It would call every stand-in native code.
  scratch.Function.prototype.toString = refused;
  // An error without a stack never reaches the program's `prepareStackTrace`.
  const fixed = { value: undefined, writable: false, configurable: false };
  Object.defineProperty(scratch.Error, 'stackTraceLimit', fixed);
}

/** The traps of the scratch realm's sandbox, which give it the variables of `context`. */
function variablesOf(context, membrane) {
  const { refuse } = membrane;
  const global = globalObjectOf(context);
  const lexicals = new Map(
    lexicalsOf(context).map(([name, hasValue, value]) => [name, hasValue ? { value } : null]),
  );
  const find = (key) => {
    if (lexicals.has(key)) return lexicals.get(key) ?? refuse();
    return findProperty(context, key) ?? findProperty(global, key);
  };
  const get = (_, key) => find(key) && membrane.read(find(key), key, context);
  return {
    get,
    has: (_, key) => find(key) !== undefined,
    getOwnPropertyDescriptor: (_, key) =>
      find(key) && { value: get(_, key), writable: true, configurable: true },
    defineProperty: refuse,
    deleteProperty: refuse,
    ownKeys: refuse,
    set: refuse,
  };
}

function attempt(code, context) {
  const traps = { __proto__: null };
  const sandbox = createContext(new Proxy({ __proto__: null }, traps), {
    codeGeneration: { strings: false },
  });
  const scratch = globalOf(sandbox);
  const membrane = new Membrane(scratch);
  const { originalOf } = membrane;
  let hasStarted = false;
  try {
    restrict(scratch, membrane);
    pairBuiltins(membrane, scratch, new Set([globalObjectOf(context), globalThis]));
    Object.assign(traps, variablesOf(context, membrane));
    hasStarted = true;
    const value = runSource(code, realmOf(sandbox), { timeout: TIME_LIMIT_MS, displayErrors: false });
    return [
      membrane,
      { value: value === scratch ? globalObjectOf(context) : value, hasThrown: false, originalOf },
    ];
  } catch (value) {
    const isLate = dataOf(value, 'code') === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return [membrane, hasStarted && !isLate ? { value, hasThrown: true, originalOf } : undefined];
  }
}

/**
 * Gives nothing if `code` could have an effect, or takes too long.
 * @returns {{ value: unknown, hasThrown: boolean, originalOf: (value: unknown) => unknown } | undefined} The value,
 *   and whatever it holds, may be a stand-in. Look into it only through `originalOf` and `reflect.js`.
 */
export function evaluateQuietly(code, context) {
  if (UNSAFE_WORDS.test(code) || HUGE_POWER.test(code)) return undefined;
  for (let loads = 0; loads <= MOST_LOADS; loads++) {
    const [membrane, outcome] = attempt(code, context);
    if (!membrane.wasRefused) return outcome;
    if (!membrane.loadWanted) return undefined;
    try {
      membrane.loadWanted();
    } catch {
      // The user will see why on running the input.
      return undefined;
    }
  }
}
