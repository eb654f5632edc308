// Promises as resources. They are tracked only while a hook is enabled, since that costs at every `await`.

import { announce, asyncIdOf, createRecord, enter, leave } from 'native:async_context';
import { createHook } from '../v8/promise-hooks.js';

/** @typedef {{ wantsInit: boolean, wantsDestroy: boolean, promiseResolve?: (id: number) => void }} Wishes */

/** @type {Wishes | undefined} */
let wishes;
/** @type {(() => void) | undefined} */
let stop;
/** @type {Promise<unknown>[]} The promises whose reactions have been entered, innermost last. */
const running = [];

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

/** @type {import('../v8/promise-hooks.js').Hook} */
function before(promise) {
  running.push(promise);
  enter(recordOf(promise));
}

/** @type {import('../v8/promise-hooks.js').Hook} */
function after(promise) {
  if (running.at(-1) === promise) running.pop();
  else if (!wishes) return;
  leave(recordOf(promise));
  if (!wishes) trackPromises(undefined);
}

/** @param {Wishes | undefined} wanted What the hooks need, or nothing if none sees promises. */
export function trackPromises(wanted) {
  stop?.();
  wishes = wanted;
  if (wanted) {
    const settled =
      wanted.promiseResolve && ((promise) => wanted.promiseResolve(asyncIdOf(recordOf(promise))));
    stop = createHook({ init, before, after, settled });
  } else {
    // A reaction that was entered must still be left.
    stop = running.length > 0 ? createHook({ after }) : undefined;
  }
}

/**
 * @param {Promise<unknown>} promise
 * @returns {object | undefined} Its record, if it has one.
 */
export const findRecord = (promise) => (has(promise) ? recordOf(promise) : undefined);
