// Small parts that readable, writable and transform streams share.

import { invalidArgType, invalidArgValue, invalidState } from '../../internal/errors.js';
import { validateDictionary } from '../../internal/web-idl/arguments.js';

export const ignore = () => {};

export const stateError = (reason) => invalidState(reason, TypeError);

/** Runs the body of a method that returns a promise, so that a throw becomes a rejection. */
export function rejectOnThrow(body) {
  try {
    return body();
  } catch (error) {
    return Promise.reject(error);
  }
}

/** A promise that is made only if somebody asks for it, and whose rejection never counts as unhandled. */
export class Outcome {
  isPending = true;
  #isFailure = false;
  #reason;
  #deferred;

  get promise() {
    if (!this.#deferred) {
      this.#deferred = Promise.withResolvers();
      if (!this.isPending) this.#publish();
    }
    return this.#deferred.promise;
  }

  #publish() {
    if (!this.#isFailure) return this.#deferred.resolve();
    this.#deferred.promise.catch(ignore);
    this.#deferred.reject(typeof this.#reason === 'function' ? this.#reason() : this.#reason.value);
  }

  #settle(isFailure, reason) {
    if (!this.isPending) return this;
    this.isPending = false;
    this.#isFailure = isFailure;
    this.#reason = reason;
    if (this.#deferred) this.#publish();
    return this;
  }

  resolve() {
    return this.#settle(false);
  }

  reject(value) {
    return this.#settle(true, { value });
  }

  /** Rejects this or, if it has settled, a new one, and returns that. The error is made only if it is seen. */
  replaceWithFailure(createError) {
    return (this.isPending ? this : new Outcome()).#settle(true, createError);
  }
}

/** A first-in, first-out queue whose operations take constant time. */
export class Fifo {
  length = 0;
  #head = null;
  #tail = null;

  get first() {
    return this.#head?.value;
  }

  push(value) {
    const node = { value, next: null };
    if (this.length++ === 0) this.#head = node;
    else this.#tail.next = node;
    this.#tail = node;
  }

  shift() {
    const { value, next } = this.#head;
    this.#head = next;
    if (--this.length === 0) this.#tail = null;
    return value;
  }

  /** Empties the queue, and returns what it held. */
  takeAll() {
    const values = [];
    while (this.length > 0) values.push(this.shift());
    return values;
  }
}

/** Chunks, and the sum of the sizes that a strategy gave them. */
export class SizedQueue extends Fifo {
  totalSize = 0;

  add(chunk, measured) {
    const size = +measured;
    if (!(size >= 0 && size < Infinity)) throw invalidArgValue('size', size, 'is invalid', RangeError);
    this.push({ chunk, size });
    this.totalSize += size;
  }

  remove() {
    const { chunk, size } = this.shift();
    // Rounding must not leave a negative sum.
    this.totalSize = Math.max(0, this.totalSize - size);
    return chunk;
  }
}

export const sizeOfOne = () => 1;

/** Checks a queuing strategy, and fills in its defaults. */
export function readStrategy(strategy, defaultMark, name = 'strategy') {
  if (strategy !== undefined && strategy !== null) validateDictionary(strategy, name);
  const size = strategy?.size;
  const mark = strategy?.highWaterMark;
  if (size !== undefined && typeof size !== 'function')
    throw invalidArgType('strategy.size', 'Function', size);
  const highWaterMark = mark === undefined ? defaultMark : +mark;
  if (!(highWaterMark >= 0))
    throw invalidArgValue('strategy.highWaterMark', highWaterMark, 'is invalid', RangeError);
  return { highWaterMark, size: size ?? sizeOfOne };
}

/** A method of a source, sink or transformer, bound to it. It is undefined if the owner has none. */
export function boundHook(owner, ownerName, name) {
  const hook = owner[name];
  if (hook === undefined) return undefined;
  if (typeof hook !== 'function') throw invalidArgType(`${ownerName}.${name}`, 'Function', hook);
  return (...args) => Reflect.apply(hook, owner, args);
}

/** Calls a hook that may be missing, may throw, and may return a promise. */
export const callHook = async (hook, ...args) => hook?.(...args);

export const afterStart = (result, onStarted, onFailed) =>
  new Promise((resolve) => resolve(result)).then(onStarted, onFailed);
