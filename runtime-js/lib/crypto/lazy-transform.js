// A base for classes that are Transform streams, but are seldom used as streams. Neither the stream
// code nor an object's stream state exists until something asks for it.

import { load } from 'native:loader';
import { createSlot } from '../internal/web-idl/slot.js';

/** Holds the options with which the stream is to be made. */
export const optionsSlot = createSlot('Transform');

export function LazyTransform() {}

function inheritFromTransform() {
  const { Transform } = load('stream/transform.js');
  Object.setPrototypeOf(LazyTransform, Transform);
  Object.setPrototypeOf(LazyTransform.prototype, Transform.prototype);
  return Transform.prototype;
}

// Stands in for the parent until a lookup gets that far.
const placeholder = new Proxy(
  {},
  {
    get: (_target, key, receiver) => Reflect.get(inheritFromTransform(), key, receiver),
    set: (_target, key, value, receiver) => Reflect.set(inheritFromTransform(), key, value, receiver),
    has: (_target, key) => key in inheritFromTransform(),
    getPrototypeOf: inheritFromTransform,
  },
);

for (const name of ['_readableState', '_writableState']) {
  Object.defineProperty(LazyTransform.prototype, name, {
    configurable: true,
    get() {
      if (!optionsSlot.has(this)) return undefined;
      inheritFromTransform().constructor.call(this, { ...optionsSlot.of(this), decodeStrings: false });
      return this[name];
    },
    set(value) {
      Object.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
    },
  });
}

/** Call this last: an assignment to a prototype that has the placeholder behind it would load streams. */
export function inheritLazily(...classes) {
  for (const Class of classes) {
    Object.setPrototypeOf(Class, LazyTransform);
    Object.setPrototypeOf(Class.prototype, LazyTransform.prototype);
  }
  Object.setPrototypeOf(LazyTransform.prototype, placeholder);
}
