// Mocks of functions and of properties, with their records.

import { invalidArgValue } from '../../internal/errors.js';
import { validateFunction, validateInteger } from '../../internal/validators.js';

/** The descriptor of a property, wherever it is on the prototype chain. */
export function findDescriptor(object, name) {
  for (let link = object; link !== null; link = Object.getPrototypeOf(link)) {
    const descriptor = Object.getOwnPropertyDescriptor(link, name);
    if (descriptor) return descriptor;
  }
}

class MockFunctionContext {
  #calls = [];
  #once = new Map();
  #implementation;
  #original;
  #remaining;
  #onRestore;

  constructor(original, implementation, times, onRestore) {
    this.#original = original;
    this.#implementation = implementation;
    this.#remaining = times;
    this.#onRestore = onRestore;
  }

  /** A function that looks like `original`, behaves as the context says, and has the context as its `mock`. */
  static wrap(context) {
    const run = (record, perform) => {
      const index = context.#calls.length;
      const implementation = context.#once.get(index) ?? context.#implementation;
      context.#once.delete(index);
      if (--context.#remaining === 0) context.restore();
      const call = { __proto__: null, error: undefined, result: undefined, stack: new Error(), ...record };
      try {
        call.result = perform(implementation);
        if (call.target) call.this = call.result;
        return call.result;
      } catch (error) {
        call.error = error;
        throw error;
      } finally {
        context.#calls.push(call);
      }
    };
    return new Proxy(context.#original, {
      apply: (_, receiver, args) =>
        run({ arguments: args, target: undefined, this: receiver }, (fn) =>
          Reflect.apply(fn, receiver, args),
        ),
      construct: (target, args, newTarget) =>
        run({ arguments: args, target, this: undefined }, (fn) => Reflect.construct(fn, args, newTarget)),
      get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }

  get calls() {
    return [...this.#calls];
  }

  callCount() {
    return this.#calls.length;
  }

  mockImplementation(implementation) {
    validateFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    validateFunction(implementation, 'implementation');
    validateInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  resetCalls() {
    this.#calls = [];
  }

  restore() {
    if (this.#onRestore) this.#onRestore();
    else this.#implementation = this.#original;
  }
}

/** @param {() => void} [onRestore] Puts the original back where the mock was installed. */
export function mockFunction(original, implementation, times, onRestore) {
  return MockFunctionContext.wrap(new MockFunctionContext(original, implementation, times, onRestore));
}

export class MockPropertyContext {
  #accesses = [];
  #once = new Map();
  #object;
  #name;
  #descriptor;
  #value;

  /** @param {unknown[]} replacement Holds the new value, or nothing to keep the present one. */
  constructor(object, name, replacement) {
    this.#descriptor = Object.getOwnPropertyDescriptor(object, name);
    if (!this.#descriptor) throw invalidArgValue('propertyName', name, 'is not a property of the object');
    this.#object = object;
    this.#name = name;
    this.#value = replacement.length > 0 ? replacement[0] : object[name];
    Object.defineProperty(object, name, {
      get: () => this.#record('get', this.#value),
      set: (value) => this.mockImplementation(value),
    });
  }

  #record(type, usual) {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push({ __proto__: null, type, value, stack: new Error() });
    return value;
  }

  get accesses() {
    return [...this.#accesses];
  }

  accessCount() {
    return this.#accesses.length;
  }

  mockImplementation(value) {
    if (!this.#descriptor.writable && !this.#descriptor.set)
      throw invalidArgValue('propertyName', this.#name, 'cannot be set');
    this.#value = this.#record('set', value);
  }

  mockImplementationOnce(value, onAccess = this.#accesses.length) {
    validateInteger(onAccess, 'onAccess', this.#accesses.length);
    this.#once.set(onAccess, value);
  }

  resetAccesses() {
    this.#accesses = [];
  }

  restore() {
    Object.defineProperty(this.#object, this.#name, this.#descriptor);
  }
}
