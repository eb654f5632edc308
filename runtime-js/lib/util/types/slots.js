// Reads of an object's internal state that its prototype and its own properties cannot fool.

import { kindOf } from 'native:util';

const typedArrayGetter = (key) =>
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), key).get;
const getName = typedArrayGetter(Symbol.toStringTag);
const getLength = typedArrayGetter('length');

/** The classes that wrap primitives, by their `kindOf`. */
const WRAPPERS = { __proto__: null, Number, String, Boolean, BigInt, Symbol };

/** Such as `'Uint8Array'`; `undefined` for what is not a typed array. */
export const typedArrayName = (value) => getName.call(value);

export const typedArrayLength = (array) => getLength.call(array);

export const isWrapperKind = (kind) => kind in WRAPPERS;

export const unbox = (box, kind) => WRAPPERS[kind].prototype.valueOf.call(box);

/** True for errors of any realm, and for objects that only inherit from `Error`. */
export const isError = (value) => kindOf(value) === 'Error' || value instanceof Error;
