// Hidden state, and the check that an object is of the class that a method belongs to.

import { invalidThis } from '../errors.js';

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

    constructor(target, value) {
      super(target);
      this.#value = value;
    }

    /** Puts `value` in the slot of `target`, and returns `target`. */
    static attach(target, value) {
      return new Slot(target, value);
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
