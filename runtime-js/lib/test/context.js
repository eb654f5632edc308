// The objects that test and suite functions are given.

import { load } from 'native:loader';
import { codedError } from '../internal/errors.js';

/** What `assert.register` has added, by name. */
export const customAssertions = new Map();

function createAssert(test) {
  const snapshots = () => load('test/snapshot.js');
  const { assertions } = load('assert/assertions.js');
  const available = {
    ...assertions,
    snapshot: (value, options) => snapshots().checkSnapshot(test, value, options),
    fileSnapshot: (value, path, options) => snapshots().checkFileSnapshot(value, path, options),
    ...Object.fromEntries(customAssertions),
  };
  const assert = Object.create(null);
  for (const [name, assertion] of Object.entries(available)) {
    assert[name] = (...args) => {
      test.plan?.count();
      return assertion.apply(test.context, args);
    };
  }
  return assert;
}

export class SuiteContext {
  #task;

  constructor(task) {
    this.#task = task;
  }

  get name() {
    return this.#task.name;
  }
  get fullName() {
    return this.#task.fullName;
  }
  get filePath() {
    return this.#task.entryFile;
  }
  get signal() {
    return this.#task.signal;
  }
  get passed() {
    return this.#task.error === undefined;
  }
  get attempt() {
    return this.#task.root.attempts?.number ?? 0;
  }

  diagnostic(message) {
    this.#task.diagnostics.push(message);
  }
}

export class TestContext extends SuiteContext {
  #test;
  #assert;

  constructor(test) {
    super(test);
    this.#test = test;
  }

  get error() {
    return this.#test.error ?? null;
  }

  get workerId() {
    return Number(process.env.NODE_TEST_WORKER_ID) || undefined;
  }

  get assert() {
    this.#assert ??= createAssert(this.#test);
    return this.#assert;
  }

  get mock() {
    this.#test.mocks ??= new (load('test/mock/tracker.js').MockTracker)();
    return this.#test.mocks;
  }

  plan(count, options = undefined) {
    if (this.#test.plan)
      throw codedError(Error, 'ERR_TEST_FAILURE', 'cannot set plan more than once', {
        failureType: 'testCodeFailure',
      });
    this.#test.plan = new (load('test/plan.js').Plan)(count, options);
  }

  waitFor(condition, options = undefined) {
    return load('test/plan.js').waitFor(condition, options);
  }

  runOnly(value) {
    this.#test.runsOnly = Boolean(value) && this.#test.root.honoursOnly;
  }

  skip(message) {
    this.#test.skip = message || true;
  }

  todo(message) {
    this.#test.todo = message || true;
  }

  test(...args) {
    this.#test.plan?.count();
    return load('test/declare.js').declare('test', this.#test, args, undefined, TestContext.prototype.test);
  }

  before(fn, options) {
    this.#test.addHook('before', fn, options, TestContext.prototype.before);
  }
  after(fn, options) {
    this.#test.addHook('after', fn, options, TestContext.prototype.after);
  }
  beforeEach(fn, options) {
    this.#test.addHook('beforeEach', fn, options, TestContext.prototype.beforeEach);
  }
  afterEach(fn, options) {
    this.#test.addHook('afterEach', fn, options, TestContext.prototype.afterEach);
  }
}
