// `node:assert`

import { defineLazyExports } from '../internal/lazy.js';
import { assertions, createOk, strictReplacements } from './assertions.js';

const assert = createOk('ok');
const strict = createOk('strict');

for (const target of [assert, strict]) {
  defineLazyExports(target, 'assert/assertion-error.js', ['AssertionError']);
  defineLazyExports(target, 'assert/call-tracker.js', ['CallTracker']);
  Object.assign(target, assertions, { strict });
  defineLazyExports(target, 'assert/assert-class.js', ['Assert']);
}
Object.assign(strict, strictReplacements);

export default assert;
