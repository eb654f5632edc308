// What the classes of the web platform have in common.

import { kindOf, proxyParts } from 'native:util';

export const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** Makes the members of a class enumerable and gives it its tag, as Web IDL does. */
export function exposeInterface(Class, tag = Class.name) {
  for (const name of Object.getOwnPropertyNames(Class.prototype)) {
    if (name !== 'constructor') Object.defineProperty(Class.prototype, name, { enumerable: true });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: tag, configurable: true });
}

/** Defines constants on a class and on its instances. */
export function defineConstants(Class, constants) {
  for (const [name, value] of constants) {
    for (const target of [Class, Class.prototype])
      Object.defineProperty(target, name, { value, enumerable: true });
  }
}

/** For an `INSPECT` method: shows `fields` under the name of the object's class. */
export function showFields(object, fields, depth, options, inspect) {
  return depth < 0 ? object : `${object.constructor.name} ${inspect(fields, { ...options, depth })}`;
}

/** Private fields do not show through a proxy, and scripts wrap Node's objects in proxies and go on using them. */
export function unproxied(value) {
  let object = value;
  while (kindOf(object) === 'Proxy') object = proxyParts(object)?.[0];
  return object;
}
