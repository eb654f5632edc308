// `--frozen-intrinsics`

import { load } from 'native:loader';
import { process } from 'native:process';
import { OUTPUT } from '../console/console.js';

const GLOBALS =
  `AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt BigInt64Array BigUint64Array
  Boolean DataView Date DisposableStack Error EvalError FinalizationRegistry Float16Array Float32Array Float64Array
  Function Int16Array Int32Array Int8Array Intl Iterator JSON Map Math Number Object Promise Proxy RangeError
  ReferenceError Reflect RegExp Set SharedArrayBuffer String SuppressedError Symbol SyntaxError TypeError URIError
  Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly clearImmediate
  clearInterval clearTimeout console decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval isFinite
  isNaN parseFloat parseInt setImmediate setInterval setTimeout unescape`.split(/\s+/);

const isObject = (value) => Object(value) === value;

/** The intrinsics that no global leads to. */
function hiddenPrototypes() {
  const samples = [
    [].values(),
    [].values().map(Boolean),
    Iterator.from({ next() {} }),
    ''[Symbol.iterator](),
    ''.matchAll(/./g),
    new Map().values(),
    new Set().values(),
    async () => {},
    function* () {},
    async function* () {},
  ];
  return samples.map(Object.getPrototypeOf);
}

/** Every object that `roots` lead to, and which of them are prototypes. */
function reachFrom(roots) {
  const objects = new Set(roots);
  const prototypes = new Set();
  for (const object of objects) {
    const parent = Object.getPrototypeOf(object);
    if (parent !== null) objects.add(parent);
    // A subclass may assign static members, but then they would have to be accessors everywhere.
    if (parent !== null && typeof object !== 'function') prototypes.add(parent);
    // The console's counters, timers and indentation have to go on changing.
    for (const key of Reflect.ownKeys(object).filter((each) => each !== OUTPUT)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(object, key);
      for (const each of [value, get, set].filter(isObject)) objects.add(each);
      if (key === 'prototype' && isObject(value)) prototypes.add(value);
    }
  }
  return { objects, prototypes };
}

/** Assigning to an object fails if it inherits that property as read-only, and succeeds through a setter. */
function keepOverridable(prototype) {
  for (const key of Reflect.ownKeys(prototype)) {
    const { value, writable, configurable } = Object.getOwnPropertyDescriptor(prototype, key);
    // `util.inspect` names an object by a `constructor` that is a plain property.
    if (!writable || !configurable || (key === 'constructor' && prototype !== Object.prototype)) continue;
    const accessor = {
      get: () => value,
      set(own) {
        if (this === prototype)
          throw new TypeError(`Cannot assign to read only property '${String(key)}' of object`);
        Object.defineProperty(this, key, {
          value: own,
          writable: true,
          enumerable: true,
          configurable: true,
        });
      },
    };
    Object.defineProperty(prototype, key, accessor);
    Object.freeze(accessor.get);
    Object.freeze(accessor.set);
  }
}

export function freezeIntrinsics() {
  // What would be added on first use has to be there before its holder is frozen.
  load('console/global.js');
  // `Buffer` assigns static members that it would otherwise inherit as read-only.
  load('buffer/buffer.js');
  const roots = [...GLOBALS.map((name) => globalThis[name]), console.Console].filter(isObject);
  for (const name of Object.getOwnPropertyNames(globalThis.Intl ?? {})) roots.push(Intl[name]);

  const hidden = hiddenPrototypes();
  const { objects, prototypes } = reachFrom([...roots, ...hidden]);
  for (const prototype of new Set([...prototypes, ...hidden])) keepOverridable(prototype);
  for (const object of objects) Object.freeze(object);
  Object.defineProperty(globalThis, 'globalThis', { writable: false, configurable: false });
  process.emitWarning(
    'Frozen intristics is an experimental feature and might change at any time',
    'ExperimentalWarning',
  );
}
