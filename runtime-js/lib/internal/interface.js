// What the classes of web standards share: hidden state, brand checks and the look of a Web IDL interface.

import { load } from 'native:loader';
import { invalidThis } from './errors.js';
import { INSPECT, exposeInterface } from './web-idl.js';

export { INSPECT };

/** Its subclasses add their private fields to an object that exists already. */
class Existing {
  constructor(target) {
    return target;
  }
}

/**
 * A private slot that several files can share, at less cost to the collector than a WeakMap.
 * @param {string} name The class, as errors name it.
 */
export function createSlot(name) {
  return class Slot extends Existing {
    #value;

    /** Puts `value` in the slot of `target`, and returns `target`. */
    static attach(target, value) {
      new Slot(target).#value = value;
      return target;
    }

    static has(candidate) {
      return typeof candidate === 'object' && candidate !== null && #value in candidate;
    }

    static of(receiver) {
      if (typeof receiver === 'object' && receiver !== null && #value in receiver) return receiver.#value;
      throw invalidThis(name);
    }
  };
}

/**
 * Makes the members of `Class` enumerable, and tags it.
 * @param {(instance: object) => object} [describe] The fields that `util.inspect` shows.
 */
export function defineInterface(Class, describe) {
  const { prototype, name } = Class;
  exposeInterface(Class);
  if (!describe) return;
  function show(depth, options) {
    const fields = describe(this);
    if (depth < 0) return this;
    const nested = { ...options, depth: options.depth === null ? null : depth };
    return `${name} ${load('util/inspect/index.js').inspect(fields, nested)}`;
  }
  Object.defineProperty(prototype, INSPECT, { configurable: true, writable: true, value: show });
}
