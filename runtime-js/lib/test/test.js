// A test, and a suite.

import { load } from 'native:loader';
import { SuiteContext, TestContext } from './context.js';
import { testFailure } from './failure.js';
import { runHooks } from './hooks.js';
import { invoke } from './limits.js';
import { Task } from './task.js';

const asFailure = (error) =>
  error?.code === 'ERR_TEST_FAILURE' ? error : testFailure(error, 'testCodeFailure');

/** `expectFailure` may be a flag, a reason, something to match the error with, or `{ label, match }`. */
function matcherOf(expectation) {
  if (Object(expectation) !== expectation) return undefined;
  return 'label' in expectation || 'match' in expectation ? expectation.match : expectation;
}

function matches(error, matcher) {
  try {
    load('assert/assertions.js').assertions.throws(() => {
      throw error;
    }, matcher);
    return true;
  } catch {
    return false;
  }
}

export class Test extends Task {
  type = 'test';
  context = new TestContext(this);
  /** Set by `context.plan`. */
  plan = undefined;
  /** Set when `context.mock` is first read. */
  mocks = undefined;
  #fn;
  #hasBegun = false;

  constructor(parent, name, options, location, fn) {
    super(parent, name, options, location);
    this.#fn = fn ?? (() => {});
    if (options.plan !== undefined) this.context.plan(options.plan);
  }

  /** Stands in for a test that passed in an earlier attempt, and for its subtests. */
  replay({ children = [] }) {
    this.#fn = async () => {
      for (const record of children) {
        const { name, file, line, column } = record;
        const child = new Test(this, name, {}, file && { line, column, file });
        child.passedOnAttempt = this.root.attempts.enrol(child)?.passed_on_attempt ?? this.passedOnAttempt;
        child.replay(record);
        this.add(child);
        await child.finished;
      }
    };
  }

  /** From the outermost ancestor inwards, a list of hooks for each. */
  #inherited(kind) {
    const lists = [];
    for (let task = this.parent; task; task = task.parent) lists.unshift(task.hooks[kind]);
    return lists;
  }

  async execute() {
    // Without hooks, a subtest starts within the call that makes it.
    const setupFailure = this.parent.setup && (await this.parent.setup);
    if (setupFailure) return this.fail(setupFailure);
    this.#hasBegun = true;
    const hooks = this.#inherited('beforeEach').flat();
    const hookFailure = hooks.length > 0 && (await runHooks(hooks, this));
    if (hookFailure) this.fail(hookFailure);
    if (this.error) return;
    this.acceptsChildren = true;
    try {
      await this.enter(() => invoke(this.#fn, this.context));
      await this.drain();
      const failure = await this.setup;
      if (failure) this.fail(failure);
      await this.plan?.check();
    } catch (error) {
      if (!this.isFinished) this.fail(asFailure(error));
    }
  }

  async cleanUp() {
    if (this.expectFailure) this.#applyExpectation();
    if (this.#hasBegun) await this.runAfterHooks(this.#inherited('afterEach').reverse().flat());
    await this.runAfterHooks(this.hooks.after);
    this.mocks?.reset();
  }

  #applyExpectation() {
    const matcher = matcherOf(this.expectFailure);
    if (this.error === undefined)
      this.fail(testFailure('test was expected to fail but passed', 'expectedFailure'));
    else if (matcher === undefined || matches(this.error.cause, matcher)) this.error = undefined;
  }
}

export class Suite extends Task {
  type = 'suite';
  context = new SuiteContext(this);
  #hasBegun = false;

  /** Runs the suite's function, which declares its children. */
  build(fn) {
    const declare = async () => {
      try {
        if (!this.skip) await this.enter(() => fn?.call(this.context, this.context));
      } catch (error) {
        this.fail(asFailure(error));
      }
      for (const child of this.children) await child.built;
    };
    this.built = declare();
  }

  async execute() {
    this.#hasBegun = true;
    const failure = (await this.parent.setup) ?? (await runHooks(this.hooks.before, this));
    if (failure) this.fail(failure);
    if (this.error) return;
    this.acceptsChildren = true;
    this.startChildren();
    await this.drain();
  }

  async cleanUp() {
    if (this.#hasBegun) await this.runAfterHooks(this.hooks.after);
  }
}
