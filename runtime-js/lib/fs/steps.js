// Runs one algorithm in both the blocking and the asynchronous way.
//
// The algorithm is a generator. It yields `[name, ...args]` for a call of the `fs` binding, and gets back its result.
// Anything else that it yields is awaited, where that is possible.

import * as native from 'native:fs';

export function runSync(steps) {
  let step = steps.next();
  while (!step.done) {
    let result = step.value;
    try {
      if (Array.isArray(result)) result = native[`${result[0]}Sync`](...result.slice(1));
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(result);
  }
  return step.value;
}

export async function runAsync(steps) {
  let step = steps.next();
  while (!step.done) {
    let result = step.value;
    try {
      result = await (Array.isArray(result) ? native[`${result[0]}Promise`](...result.slice(1)) : result);
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(result);
  }
  return step.value;
}

/** Gives the outcome of `promise` to `callback`, whose own throw is then an uncaught exception. */
export function settle(promise, callback) {
  promise.then(
    (value) => process.nextTick(callback, null, value),
    (error) => process.nextTick(callback, error),
  );
}
