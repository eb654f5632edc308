// The `before`, `after`, `beforeEach` and `afterEach` functions of a test or a suite.

import { AsyncLocalStorage } from '../async_hooks/local-storage.js';
import { causeOf, testFailure } from './failure.js';
import { invoke, readLimits, watchLimits } from './limits.js';

/** Holds the hook whose code is running, with the task that it runs for. */
export const currentHook = new AsyncLocalStorage();

export class Hook {
  #fn;
  #limits;

  constructor(kind, fn, options, location) {
    this.kind = kind;
    this.location = location;
    this.#fn = typeof fn === 'function' ? fn : () => {};
    this.#limits = readLimits(options ?? {}, Infinity);
  }

  /** Resolves to the failure, if there is one. An uncaught error of `task` ends the hook too. */
  async run(task) {
    const stopped = Promise.withResolvers();
    const endWatch = watchLimits(this.#limits, stopped.reject);
    task.runningHooks.add(stopped.reject);
    try {
      const start = () => task.enter(() => invoke(this.#fn, task.context));
      await Promise.race([stopped.promise, currentHook.run({ hook: this, task }, start)]);
    } catch (error) {
      return testFailure(causeOf(error), 'hookFailed');
    } finally {
      task.runningHooks.delete(stopped.reject);
      endWatch();
    }
  }
}

/** Runs hooks in order for `task`, up to the first that fails, and resolves to that failure. */
export async function runHooks(hooks, task) {
  for (const hook of hooks) {
    const failure = await hook.run(task);
    if (failure) return failure;
  }
}
