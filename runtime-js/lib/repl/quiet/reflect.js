// Looking into objects without running a script.

import { globalLexicals } from 'native:repl';
import { kindOf } from 'native:util';
import { globalOf, realmOf, sandboxOf } from '../../vm/context.js';

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
/** Sandboxes can be each other's global objects, in a circle. */
const MOST_SANDBOXES = 8;

const environment = process.env;

export const isPrimitive = (value) => kindOf(value) === undefined;

/** Whether any question about `object` could reach a proxy's trap. */
export function isOpaque(object) {
  let link = object;
  for (let count = 0; count < MOST_SANDBOXES; count++) {
    if (kindOf(link) === 'Proxy') return link !== environment;
    link = sandboxOf(link);
    if (link === undefined) return false;
  }
  return true;
}

/** `value` as an object, and its prototypes, as far as the first that is opaque. */
export function chainOf(value) {
  const chain = [];
  let link = value === undefined || value === null ? null : Object(value);
  for (; link !== null && !isOpaque(link); link = getPrototypeOf(link)) chain.push(link);
  return chain;
}

export function findProperty(value, key) {
  for (const link of chainOf(value)) {
    const descriptor = getOwnPropertyDescriptor(link, key);
    if (descriptor) return descriptor;
  }
}

/** Nothing for an accessor. */
export const dataOf = (value, key) => findProperty(value, key)?.value;

/** The global object of a REPL's context, which a program may have replaced with a plain object. */
export const globalObjectOf = (context) => globalOf(context) ?? context;

/** @returns {[name: string, hasValue: boolean, value: unknown][]} */
export function lexicalsOf(context) {
  const realm = realmOf(context);
  return realm !== undefined || context === globalThis ? globalLexicals(realm) : [];
}
