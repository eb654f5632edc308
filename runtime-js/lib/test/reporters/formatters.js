// The formatter class of each built-in reporter, compiled when it is asked for.

import { load } from 'native:loader';

export const FORMATTERS = {
  __proto__: null,
  dot: () => load('test/reporters/dot.js').Formatter,
  junit: () => load('test/reporters/junit.js').Formatter,
  lcov: () => load('test/reporters/lcov.js').Formatter,
  spec: () => load('test/reporters/spec.js').Formatter,
  tap: () => load('test/reporters/tap.js').Formatter,
};
