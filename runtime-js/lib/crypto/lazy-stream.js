// Bases for classes that are streams, but are seldom used as streams. Neither the stream
// code nor an object's stream state exists until something asks for it.

import { load } from 'native:loader';

/**
 * Gives the function that makes classes inherit from `Base`. It takes their slot, whose value has the
 * `options` of the stream. Call it last: an assignment to a prototype that has the placeholder behind it
 * would load streams.
 * @param {Function} Base
 * @param {() => Function} loadParent
 * @param {string[]} states The properties that the parent's constructor sets, and its methods read.
 */
function lazyBase(Base, loadParent, states) {
  const slots = [];

  function inherit() {
    const Parent = loadParent();
    Object.setPrototypeOf(Base, Parent);
    Object.setPrototypeOf(Base.prototype, Parent.prototype);
    return Parent.prototype;
  }

  for (const name of states) {
    Object.defineProperty(Base.prototype, name, {
      configurable: true,
      get() {
        const slot = slots.find((each) => each.has(this));
        if (!slot) return undefined;
        inherit().constructor.call(this, { ...slot.of(this).options, decodeStrings: false });
        return this[name];
      },
      set(value) {
        Object.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
      },
    });
  }

  // Stands in for the parent until a lookup gets that far.
  const placeholder = new Proxy(
    {},
    {
      get: (_target, key, receiver) => Reflect.get(inherit(), key, receiver),
      set: (_target, key, value, receiver) => Reflect.set(inherit(), key, value, receiver),
      has: (_target, key) => key in inherit(),
      getPrototypeOf: inherit,
    },
  );
  Object.setPrototypeOf(Base.prototype, placeholder);

  return (slot, ...classes) => {
    slots.push(slot);
    for (const Class of classes) {
      Object.setPrototypeOf(Class, Base);
      Object.setPrototypeOf(Class.prototype, Base.prototype);
    }
  };
}

function LazyTransform() {}

function LazyWritable() {}

export const inheritTransformLazily = lazyBase(LazyTransform, () => load('stream/transform.js').Transform, [
  '_readableState',
  '_writableState',
]);

export const inheritWritableLazily = lazyBase(LazyWritable, () => load('stream/writable.js').Writable, [
  '_writableState',
]);
