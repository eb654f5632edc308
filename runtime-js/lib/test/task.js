// What tests, suites and the root have in common: a place in the tree, hooks, and a queue of children.

import { load } from 'native:loader';
import { availableParallelism } from 'native:os';
import { AsyncLocalStorage } from '../async_hooks/local-storage.js';
import { invalidArgType } from '../internal/errors.js';
import { validateUint32 } from '../internal/validators.js';
import { stopwatch } from './clock.js';
import { testFailure } from './failure.js';
import { Hook, runHooks } from './hooks.js';
import { readLimits, watchLimits } from './limits.js';
import { locationOf } from './location.js';

/** Holds the task whose code is running, and follows the callbacks that it schedules. */
export const currentTask = new AsyncLocalStorage();

export const unfinished = () =>
  testFailure('test did not finish before its parent and was cancelled', 'cancelledByParent');

export function readConcurrency(value, inherited, whenTrue = Infinity) {
  if (value === undefined || value === null) return inherited;
  if (typeof value === 'boolean') return value ? whenTrue : 1;
  if (typeof value !== 'number') throw invalidArgType('options.concurrency', ['boolean', 'number'], value);
  validateUint32(value, 'options.concurrency', 1);
  return value;
}

export const spareProcessors = () => Math.max(availableParallelism() - 1, 1);

export class Task {
  children = [];
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** The functions that interrupt the hooks that are running for this task. */
  runningHooks = new Set();
  diagnostics = [];
  error = undefined;
  duration = 0;
  isStarted = false;
  isFinished = false;
  /** Left out by a name pattern or by `only`, and so not reported. */
  isOmitted = false;
  /** Whether only the children that are marked `only` run. */
  runsOnly = false;
  acceptsChildren = false;

  #waitingFrom = 0;
  #running = 0;
  #isInterrupted = false;
  #finished = Promise.withResolvers();
  #stopped = Promise.withResolvers();
  #drained;
  #setup;
  #controller;

  constructor(parent, name, options, location) {
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.nesting = parent ? parent.nesting + 1 : -1;
    this.name = name;
    this.location = location;
    this.entryFile = parent ? parent.entryFile : process.argv[1];
    this.limits = readLimits(options, parent?.limits.timeout ?? Infinity);
    this.concurrency = readConcurrency(options.concurrency, parent?.concurrency ?? 1);
    this.skip = options.skip || undefined;
    this.todo = options.todo || options.todo === '' || parent?.todo ? options.todo || true : undefined;
    this.expectFailure = options.expectFailure ?? parent?.expectFailure;
    this.only = options.only;
  }

  get fullName() {
    return this.nesting > 0 ? `${this.parent.fullName} > ${this.name}` : this.name;
  }

  /** Aborts when the task ends. */
  get signal() {
    this.#controller ??= new (load('events/abort.js').AbortController)();
    if (this.isFinished || this.#isInterrupted) this.#controller.abort();
    return this.#controller.signal;
  }

  get finished() {
    return this.#finished.promise;
  }

  /** A failure of a test that is marked as to do does not count against its parent or the run. */
  get hasFailed() {
    return this.error !== undefined && !this.todo && !this.skip;
  }

  enter(fn) {
    return currentTask.run(this, fn);
  }

  /** @param {Function} caller The function that the script called. */
  addHook(kind, fn, options, caller) {
    const hook = new Hook(kind, fn, options, locationOf(caller));
    if (kind !== 'before' || !this.acceptsChildren) this.hooks[kind].push(hook);
    else {
      const [earlier, own] = [this.#setup, hook.run(this)];
      this.#setup = earlier ? earlier.then(async (failure) => failure ?? (await own)) : own;
    }
  }

  /** Resolves when the `before` hooks have run, to their failure. It is `undefined` if there are none. */
  get setup() {
    return this.#setup;
  }

  add(child) {
    this.children.push(child);
    this.root.report.enqueued(child);
    this.startChildren();
  }

  startChildren() {
    while (
      this.acceptsChildren &&
      this.#running < this.concurrency &&
      this.#waitingFrom < this.children.length
    ) {
      // One that has finished may have been reported in its place.
      if (this.root.pick && !this.children[this.#waitingFrom].isFinished)
        load('test/shuffle.js').drawNext(this.children, this.#waitingFrom, this.root.pick);
      const child = this.children[this.#waitingFrom++];
      if (child.isFinished) continue;
      this.#running++;
      child.run().then(() => {
        this.#running--;
        this.startChildren();
        if (this.isIdle) this.onIdle();
      });
    }
  }

  get isIdle() {
    return this.#running === 0 && this.#waitingFrom === this.children.length;
  }

  onIdle() {
    this.#drained?.();
  }

  /** Resolves when no child is running or waiting. */
  drain() {
    if (this.isIdle) return undefined;
    return new Promise((resolve) => {
      this.#drained = resolve;
    });
  }

  /** The first failure is the one that is reported. */
  fail(error) {
    this.error ??= error;
  }

  /** Fails the task, and stops waiting for its code. */
  interrupt(error) {
    if (this.isFinished) return;
    this.fail(error);
    for (const stop of this.runningHooks) stop(error);
    this.#isInterrupted = true;
    this.#stopped.resolve();
    this.#controller?.abort();
    if (!this.isStarted) this.#finish();
  }

  /** Subclasses supply `execute`, their own work, and `cleanUp`, which runs however that ends. */
  async run() {
    this.isStarted = true;
    if (this.built) await this.built;
    this.isOmitted = !this.root.selects(this);
    if (this.isOmitted) return this.#finish();
    this.root.report.dequeued(this);
    const elapsed = stopwatch();
    if (!this.skip) {
      const endWatch = watchLimits(this.limits, (error) => this.interrupt(error));
      if (!this.error) await Promise.race([this.execute(), this.#stopped.promise]);
      endWatch();
      await this.cancelChildren(unfinished());
      await this.cleanUp();
    }
    this.duration = elapsed();
    this.#finish();
  }

  async cancelChildren(error) {
    this.acceptsChildren = false;
    const open = this.children.filter((child) => !child.isFinished);
    for (const child of open) child.interrupt(error);
    for (const child of open) await child.finished;
  }

  async runAfterHooks(hooks) {
    const failure = await runHooks(hooks, this);
    if (failure) this.fail(failure);
  }

  #finish() {
    for (const child of this.children) {
      if (this.skip || this.isOmitted) child.isOmitted = true;
      child.interrupt(unfinished());
    }
    const failed = this.children.filter((child) => child.hasFailed && !child.isOmitted).length;
    if (failed > 0)
      this.fail(testFailure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed'));
    this.isFinished = true;
    this.#controller?.abort();
    this.root.report.completed(this);
    this.#finished.resolve();
  }
}
