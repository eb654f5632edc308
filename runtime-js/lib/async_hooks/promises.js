// Promises as resources. They are tracked only while a hook is enabled, since that costs at every `await`.

import { announce, asyncIdOf, createRecord, enter, leave } from 'native:async_context';
import { createHook } from '../v8/promise-hooks.js';

/** @typedef {{ wantsInit: boolean, wantsDestroy: boolean, promiseResolve?: (id: number) => void }} Wishes */

/** @type {Wishes | undefined} */
let wishes;
/** @type {(() => void) | undefined} */
let stop;

/** Lets a subclass put private fields on an object that exists already, even a frozen one. */
class Adopter {
  constructor(object) {
    return object;
  }
}

class TrackedPromise extends Adopter {
  #record;

  constructor(promise, triggerId) {
    super(promise);
    this.#record = createRecord(promise, triggerId, wishes.wantsDestroy);
  }

  static has = (promise) => #record in promise;

  /** A promise that is older than the hooks gets its record when it is first needed. */
  static recordOf = (promise) => (#record in promise ? promise : new TrackedPromise(promise)).#record;
}

const { has, recordOf } = TrackedPromise;

/** @type {import('../v8/promise-hooks.js').Hook} */
function init(promise, parent) {
  if (!wishes.wantsInit && !wishes.wantsDestroy) return;
  new TrackedPromise(promise, parent && asyncIdOf(recordOf(parent)));
  if (wishes.wantsInit) announce(recordOf(promise), 'PROMISE');
}

/** @param {Wishes | undefined} wanted What the hooks need, or nothing if none sees promises. */
export function trackPromises(wanted) {
  stop?.();
  wishes = wanted;
  stop =
    wanted &&
    createHook({
      init,
      before: (promise) => enter(recordOf(promise)),
      after: (promise) => leave(recordOf(promise)),
      settled: wanted.promiseResolve && ((promise) => wanted.promiseResolve(asyncIdOf(recordOf(promise)))),
    });
}

/**
 * @param {Promise<unknown>} promise
 * @returns {object | undefined} Its record, if it has one.
 */
export const findRecord = (promise) => (has(promise) ? recordOf(promise) : undefined);
