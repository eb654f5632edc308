// `assert.CallTracker`, which counts the calls of functions.

import { codedError, invalidArgValue } from '../internal/errors.js';
import { validateUint32 } from '../internal/validators.js';
import { warnDeprecated } from '../util/deprecate.js';
import { AssertionError } from './assertion-error.js';

export class CallTracker {
  /** By the function that `calls` returned. */
  #records = new Map();

  constructor() {
    warnDeprecated('assert.CallTracker is deprecated.', 'DEP0173');
  }

  #recordOf(tracked) {
    const record = this.#records.get(tracked);
    if (record === undefined) throw invalidArgValue('tracked', tracked, 'is not a tracked function');
    return record;
  }

  calls(fn, exact = 1) {
    if (process._exiting) {
      throw codedError(Error, 'ERR_UNAVAILABLE_DURING_EXIT', 'Cannot call function in process exit handler');
    }
    const expected = typeof fn === 'number' ? fn : exact;
    const target = typeof fn === 'number' || fn === undefined ? () => {} : fn;
    validateUint32(expected, 'expected', 1);
    const record = { expected, operator: target.name || 'calls', stack: new Error(), calls: [] };
    const tracked = new Proxy(target, {
      __proto__: null,
      apply(_, thisArg, args) {
        record.calls.push(Object.freeze({ thisArg, arguments: Object.freeze(args.slice()) }));
        return Reflect.apply(target, thisArg, args);
      },
    });
    this.#records.set(tracked, record);
    return tracked;
  }

  getCalls(tracked) {
    return Object.freeze(this.#recordOf(tracked).calls.slice());
  }

  reset(tracked) {
    for (const record of tracked === undefined ? this.#records.values() : [this.#recordOf(tracked)])
      record.calls = [];
  }

  report() {
    const unmet = [...this.#records.values()].filter(({ calls, expected }) => calls.length !== expected);
    return unmet.map(({ calls, expected, operator, stack }) => ({
      message: `Expected the ${operator} function to be executed ${expected} time(s) but was executed ${calls.length} time(s).`,
      actual: calls.length,
      expected,
      operator,
      stack,
    }));
  }

  verify() {
    const reports = this.report();
    if (reports.length === 1) throw new AssertionError({ message: reports[0].message });
    if (reports.length > 1)
      throw new AssertionError({ message: 'Functions were not called the expected number of times' });
  }
}
