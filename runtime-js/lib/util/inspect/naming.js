// What an object is called: its class, its tag, and the heading that they make.

import { originalClassName } from 'native:util';

const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;
const { isPrototypeOf: inheritsTo, propertyIsEnumerable: isEnumerable } = Object.prototype;

/** These keep their names even when a script replaces their `constructor`. */
const STANDARD_PROTOTYPES = new Map([
  [Object.prototype, 'Object'],
  [Array.prototype, 'Array'],
  [Function.prototype, 'Function'],
  [Map.prototype, 'Map'],
  [Set.prototype, 'Set'],
  [ArrayBuffer.prototype, 'ArrayBuffer'],
  [Error.prototype, 'Error'],
  [getPrototypeOf(Uint8Array.prototype), 'TypedArray'],
]);

const LANGUAGE_CLASS =
  /^(Object|(Async)?(Generator)?Function|(Shared)?ArrayBuffer|(Typed|(Big)?(Int|Uint|Float)\d+(Clamped)?)?Array|Number|Boolean|String|Symbol|BigInt|Date|Promise|RegExp|(Aggregate|Eval|Range|Reference|Suppressed|Syntax|Type|URI)?Error|DataView|(Weak)?(Map|Set)|WeakRef|FinalizationRegistry|Iterator)$/;

/** Whether `prototype` belongs to one of the language's own classes, in any realm. */
export function isLanguagePrototype(prototype) {
  const owner = getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  return typeof owner === 'function' && typeof owner.name === 'string' && LANGUAGE_CLASS.test(owner.name);
}

function isInstance(object, candidate) {
  try {
    return inheritsTo.call(candidate.prototype, object);
  } catch {
    return false;
  }
}

/** The name of the nearest named class of `object`, or `null` when it has no prototype. */
export function classNameOf(object, printer, level) {
  const parent = getPrototypeOf(object);
  if (parent === null) return null;
  for (
    let link = hasOwn(object, 'constructor') ? object : parent;
    link !== null;
    link = getPrototypeOf(link)
  ) {
    const standard = STANDARD_PROTOTYPES.get(link);
    if (standard !== undefined && link !== object) return standard;
    const candidate = getOwnPropertyDescriptor(link, 'constructor')?.value;
    if (typeof candidate === 'function' && candidate.name !== '' && isInstance(object, candidate)) {
      return String(candidate.name);
    }
  }
  let ancestry = 'Complex prototype';
  if (!printer.isTooDeep(level)) {
    ancestry =
      classNameOf(parent, printer, level + 1) ??
      printer.inspect(parent, { ...printer.options, customInspect: false, depth: -1 });
  }
  return `${originalClassName(object)} <${ancestry}>`;
}

/** The `Symbol.toStringTag` of `object`, unless it is going to be shown among the properties. */
export function tagOf(object, showHidden) {
  try {
    const tag = object[Symbol.toStringTag];
    if (typeof tag !== 'string') return '';
    const isListed = showHidden
      ? hasOwn(object, Symbol.toStringTag)
      : isEnumerable.call(object, Symbol.toStringTag);
    return isListed ? '' : tag;
  } catch {
    return '';
  }
}

/** "FooSet" and "SetOfFoo" have the word "Set", and "Settings" does not. */
function hasWord(name, word) {
  const at = name.indexOf(word);
  const next = name[at + word.length];
  return at !== -1 && (next === undefined || next !== next.toLowerCase());
}

/**
 * Such as `Foo(2) [Map]`.
 * @param {string} kind Stands in for the class of an object that has no prototype.
 */
export function heading({ name, tag }, kind, size = '') {
  const base = name === null ? `[${kind}${size}: null prototype]` : name + size;
  const repeatsName = tag === '' || (name === null ? tag === kind : hasWord(name, tag));
  return repeatsName ? base : `${base} [${tag}]`;
}
