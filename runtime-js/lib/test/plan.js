// `context.plan` and `context.waitFor`.

import { invalidArgType } from '../internal/errors.js';
import { validateFunction, validateNumber, validateObject, validateUint32 } from '../internal/validators.js';
import { MAX_TIMEOUT, clearTimeout, setTimeout } from './clock.js';
import { testFailure } from './failure.js';

/** How many assertions and subtests a test says that it makes. */
export class Plan {
  #expected;
  #wait;
  #actual = 0;
  #onMet;

  constructor(count, options = {}) {
    validateUint32(count, 'count');
    validateObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') validateNumber(wait, 'options.wait', 0, MAX_TIMEOUT);
    else if (typeof wait !== 'boolean') throw invalidArgType('options.wait', ['boolean', 'number'], wait);
    this.#expected = count;
    this.#wait = wait;
  }

  count() {
    if (++this.#actual === this.#expected) this.#onMet?.();
  }

  async check() {
    const failure = (text) =>
      testFailure(
        `plan ${text} ${this.#expected} assertions but received ${this.#actual}`,
        'testCodeFailure',
      );
    if (this.#wait !== false && this.#actual < this.#expected) {
      const { promise, resolve, reject } = Promise.withResolvers();
      this.#onMet = resolve;
      const timer =
        this.#wait === true
          ? undefined
          : setTimeout(() => reject(failure(`timed out after ${this.#wait}ms, and expected`)), this.#wait);
      await promise;
      clearTimeout(timer);
    }
    if (this.#actual !== this.#expected) throw failure('expected');
  }
}

/** Calls `condition` until it returns without throwing. */
export function waitFor(condition, options = {}) {
  validateFunction(condition, 'condition');
  validateObject(options, 'options');
  const { interval = 50, timeout = 1000 } = options;
  validateNumber(interval, 'options.interval', 0, MAX_TIMEOUT);
  validateNumber(timeout, 'options.timeout', 0, MAX_TIMEOUT);
  const { promise, resolve, reject } = Promise.withResolvers();
  let lastFailure;
  let retry;
  let isOver = false;
  const deadline = setTimeout(() => {
    isOver = true;
    clearTimeout(retry);
    reject(new Error('waitFor() timed out', lastFailure));
  }, timeout);
  (async function attempt() {
    try {
      resolve(await condition());
      clearTimeout(deadline);
    } catch (cause) {
      lastFailure = { cause };
      if (!isOver) retry = setTimeout(attempt, interval);
    }
  })();
  return promise;
}
