// `assert.Assert`: the assertions, with options.

import { codedError } from '../internal/errors.js';
import { validateOneOf } from '../internal/validators.js';
import { AssertionError } from './assertion-error.js';
import { assertions, optionsOf, strictReplacements } from './assertions.js';

export function Assert(options) {
  if (new.target === undefined) {
    throw codedError(
      TypeError,
      'ERR_CONSTRUCT_CALL_REQUIRED',
      'Class constructor Assert cannot be invoked without `new`',
    );
  }
  const { diff = 'simple', strict = true, skipPrototype = false } = options ?? {};
  validateOneOf(diff, 'options.diff', ['simple', 'full']);
  optionsOf.set(this, { diff, skipPrototype });
  Object.assign(this, { AssertionError }, strict ? strictReplacements : undefined);
}

Object.assign(Assert.prototype, assertions);
