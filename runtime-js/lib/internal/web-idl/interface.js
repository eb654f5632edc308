// The shape of a web class, and its look in `util.inspect`. `URL` and `EventTarget` load this, so it stays small.

import { load } from 'native:loader';
import { kindOf, proxyParts } from 'native:util';

export const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** @type {(Class: Function, tag?: string) => void} */
export function defineTag(Class, tag = Class.name) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: tag, configurable: true });
}

/**
 * Makes the members of `Class` enumerable, and tags it.
 * @param {Function} Class
 * @param {(instance: object) => object} [describe] The fields that `util.inspect` shows, under the name of `Class`.
 */
export function defineInterface(Class, describe) {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  defineTag(Class);
  if (!describe) return;
  function show(depth, options) {
    const fields = describe(this);
    if (depth < 0) return this;
    return `${Class.name} ${load('util/inspect/index.js').inspect(fields, { ...options, depth })}`;
  }
  Object.defineProperty(prototype, INSPECT, { configurable: true, writable: true, value: show });
}

/** Defines constants on a class and on its instances. */
export function defineConstants(Class, constants) {
  for (const [name, value] of constants) {
    for (const target of [Class, Class.prototype])
      Object.defineProperty(target, name, { value, enumerable: true });
  }
}

/** @type {(object: object, names: string[]) => object} */
export const fieldsOf = (object, names) => Object.fromEntries(names.map((name) => [name, object[name]]));

/** For an `INSPECT` method: shows `fields` under the name of the object's own class, which may be a subclass. */
export function showFields(object, fields, depth, options, inspect) {
  return depth < 0 ? object : `${object.constructor.name} ${inspect(fields, { ...options, depth })}`;
}

/** Private fields do not show through a proxy, and scripts wrap Node's objects in proxies and go on using them. */
export function unproxied(value) {
  let object = value;
  while (kindOf(object) === 'Proxy') object = proxyParts(object)?.[0];
  return object;
}
