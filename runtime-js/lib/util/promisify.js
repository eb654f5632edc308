// `util.promisify`

import { validateFunction } from '../internal/validators.js';

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

/** On a function whose callback gets several results: the names under which the promise gives them. */
export const RESULT_NAMES = Symbol.for('coil.util.promisify.resultNames');

const markPromisified = (fn) => Object.defineProperty(fn, CUSTOM, { value: fn, configurable: true });

export function promisify(original) {
  validateFunction(original, 'original');
  const custom = original[CUSTOM];
  if (custom) {
    validateFunction(custom, 'util.promisify.custom');
    return markPromisified(custom);
  }
  const names = original[RESULT_NAMES];

  function promisified(...args) {
    const { promise, resolve, reject } = Promise.withResolvers();
    args.push((error, ...results) => {
      if (error) reject(error);
      else if (names === undefined || results.length < 2) resolve(results[0]);
      else resolve(Object.fromEntries(names.map((name, index) => [name, results[index]])));
    });
    try {
      if (Reflect.apply(original, this, args) instanceof Promise) {
        const message = 'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(message, 'DeprecationWarning', 'DEP0174');
      }
    } catch (error) {
      reject(error);
    }
    return promise;
  }

  Object.setPrototypeOf(markPromisified(promisified), Object.getPrototypeOf(original));
  for (const key of Reflect.ownKeys(original)) {
    Reflect.defineProperty(promisified, key, Object.getOwnPropertyDescriptor(original, key));
  }
  return promisified;
}

promisify.custom = CUSTOM;
