// `assert.AssertionError`

import { load } from 'native:loader';
import { validateObject } from '../internal/validators.js';

const SHOWN_LINES = 10;
const SHOWN_CHARACTERS = 512;

/** The message holds the whole of a long string already. */
function abridge(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', SHOWN_LINES + 1);
  if (lines.length > SHOWN_LINES) return `${lines.slice(0, SHOWN_LINES).join('\n')}\n...`;
  return value.length > SHOWN_CHARACTERS ? `${value.slice(SHOWN_CHARACTERS)}...` : value;
}

export class AssertionError extends Error {
  constructor(options) {
    validateObject(options, 'options');
    super(load('assert/message.js').failureMessage(options));
    this.generatedMessage = !options.message;
    // The header of the stack is made from the name, and shows the code.
    const name = {
      __proto__: null,
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    };
    Object.defineProperty(this, 'name', name);
    this.code = 'ERR_ASSERTION';
    this.actual = options.actual;
    this.expected = options.expected;
    this.operator = options.operator;
    Error.captureStackTrace?.(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
    void this.stack;
    this.name = 'AssertionError';
    this.diff = options.diff ?? 'simple';
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const { actual, expected } = this;
    Reflect.set(this, 'actual', abridge(actual));
    Reflect.set(this, 'expected', abridge(expected));
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Reflect.set(this, 'actual', actual);
      Reflect.set(this, 'expected', expected);
    }
  }
}

/**
 * The error for a failed assertion: the caller's `message` when that is an error.
 * @param {{message?: unknown, generated?: string}} options Those of the constructor; `generated` stands in for a missing message.
 */
export function failure({ generated, ...options }) {
  if (load('util/types/slots.js').isError(options.message)) return options.message;
  if (generated === undefined) return new AssertionError(options);
  return Object.assign(new AssertionError({ ...options, message: generated }), { generatedMessage: true });
}
