// Properties whose code is compiled on first use.

import { load } from 'native:loader';

/** Defines `target[name]` as an accessor that becomes a plain value when it is first read or written. */
export function defineLazy(target, name, create, { enumerable = true } = {}) {
  const settle = (receiver, value) => {
    // A frozen target refuses, and then keeps the accessor.
    Reflect.defineProperty(receiver, name, { value, enumerable, configurable: true, writable: true });
    return value;
  };
  Object.defineProperty(target, name, {
    enumerable,
    configurable: true,
    get: () => settle(target, create()),
    set(value) {
      settle(this, value);
    },
  });
}

/** Gives `target` the named exports of `file`, which is loaded when the first of them is read. */
export function defineLazyExports(target, file, names, options) {
  for (const name of names) defineLazy(target, name, () => load(file)[name], options);
}
