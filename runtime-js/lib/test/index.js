// `node:test`

import { load } from 'native:loader';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';
import { validateFunction, validateString } from '../internal/validators.js';
import { customAssertions } from './context.js';
import { declare } from './declare.js';
import { currentParent } from './harness.js';

function declarer(type, overrides) {
  const caller = (...args) => declare(type, currentParent(), args, overrides, caller);
  return Object.defineProperty(caller, 'name', { value: type });
}

function withShorthands(type) {
  const main = declarer(type);
  for (const option of ['expectFailure', 'skip', 'todo', 'only'])
    main[option] = declarer(type, { [option]: true });
  return main;
}

const test = withShorthands('test');
const suite = withShorthands('suite');

for (const kind of ['after', 'afterEach', 'before', 'beforeEach']) {
  test[kind] = (fn, options) => currentParent().addHook(kind, fn, options, test[kind]);
}

Object.assign(test, { describe: suite, it: test, suite, test });
defineLazyExports(test, 'test/run.js', ['run']);
defineLazyExports(test, 'test/snapshot.js', ['snapshot']);
defineLazy(test, 'mock', () => new (load('test/mock/tracker.js').MockTracker)());

test.assert = {
  register(name, fn) {
    validateString(name, 'name');
    validateFunction(fn, 'fn');
    customAssertions.set(name, fn);
  },
};

export default test;
