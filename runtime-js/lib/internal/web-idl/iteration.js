// Iteration over a class that holds pairs of a name and a value.

import { defineInterface, defineTag } from './interface.js';

/**
 * Makes the iterators of `Class`, and gives it a `Symbol.iterator`, which is its `entries`.
 * @param {Function} Class
 * @param {(instance: object) => [string, unknown][]} pairsOf Asked at each step, so that changes show.
 * @param {() => Error} invalidIterator For a call of `next` on anything else.
 */
export function definePairIterator(Class, pairsOf, invalidIterator) {
  class PairIterator extends Iterator {
    #owner;
    #select;
    #index = 0;

    constructor(owner, select) {
      super();
      pairsOf(owner);
      this.#owner = owner;
      this.#select = select;
    }

    static keys = (owner) => new PairIterator(owner, (pair) => pair[0]);
    static values = (owner) => new PairIterator(owner, (pair) => pair[1]);
    static entries = (owner) => new PairIterator(owner, (pair) => [pair[0], pair[1]]);

    static forEach(owner, callback, thisArg) {
      for (let index = 0; index < pairsOf(owner).length; index++) {
        const pair = pairsOf(owner)[index];
        callback.call(thisArg, pair[1], pair[0], owner);
      }
    }

    /** What `iterator` has yet to yield. */
    static remaining(iterator) {
      return pairsOf(iterator.#owner).slice(iterator.#index).map(iterator.#select);
    }

    next() {
      if (!(#owner in Object(this))) throw invalidIterator();
      const pair = pairsOf(this.#owner)[this.#index];
      if (pair === undefined) return { value: undefined, done: true };
      this.#index++;
      return { value: this.#select(pair), done: false };
    }
  }
  delete PairIterator.prototype.constructor;
  defineInterface(PairIterator);
  defineTag(PairIterator, `${Class.name} Iterator`);
  const value = Class.prototype.entries;
  Object.defineProperty(Class.prototype, Symbol.iterator, { value, configurable: true, writable: true });
  return PairIterator;
}
