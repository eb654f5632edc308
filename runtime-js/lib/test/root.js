// The top of the tree of tests in a process. It selects tests, catches what escapes them, and ends the run.

import { load, requireBuiltin } from 'native:loader';
import { MAX_TIMEOUT, clearTimeout, setImmediate, setTimeout, stopwatch } from './clock.js';
import { TestContext } from './context.js';
import { show, testFailure } from './failure.js';
import { currentHook } from './hooks.js';
import { Report } from './report.js';
import { Task, currentTask } from './task.js';

const ancestry = (task) => (task.parent ? [...ancestry(task.parent), task.name] : []);

/** A pattern may match the name of the test, of an ancestor, or all of them joined by spaces. */
function isNamed(task, patterns) {
  const names = ancestry(task);
  return [...names, names.join(' ')].some((name) => patterns.some((pattern) => name.search(pattern) !== -1));
}

function lateActivityNote(task, error, event) {
  const hook = currentHook.getStore()?.task === task ? currentHook.getStore()?.hook : undefined;
  const culprit = hook ? `Test hook "${hook.kind}"` : task?.parent && `Test "${task.name}"`;
  const { file, line, column } = (hook ?? task)?.location ?? {};
  const place = file ? ` at ${requireBuiltin('path').relative('.', file)}:${line}:${column}` : '';
  const subject = culprit ? culprit + place : 'A resource';
  const text = error instanceof Error ? String(error) : show(error);
  const outcome = culprit ? 'and would have caused the test to fail, but instead' : 'which';
  return `Error: ${subject} generated asynchronous activity after the test ended. This activity created the error "${text}" ${outcome} triggered an ${event} event.`;
}

export class Root extends Task {
  type = 'root';
  context = new TestContext(this);
  /** Present with `--test-rerun-failures`. */
  attempts = undefined;
  /** Present if tests run in a random order. */
  pick = undefined;
  /** Whether the files that declare its tests have all run to their ends. */
  hasAllFiles = false;
  /** Called after the summary. */
  globalTeardown = undefined;
  #coverage;
  #keepAlive;
  #settings;
  #output;
  #elapsed = stopwatch();
  #isPaused = true;
  #isEnding = false;
  #listeners = {
    uncaughtException: (error) => this.#onEscape(error, 'uncaughtException'),
    unhandledRejection: (error) => this.#onEscape(error, 'unhandledRejection'),
    beforeExit: () => this.#onLoopEmpty(),
  };

  /** @param {{emit: Function, close: (success: boolean) => unknown}} output */
  constructor(settings, output) {
    super(undefined, '<root>', { timeout: settings.timeout });
    this.#settings = settings;
    this.#output = output;
    this.report = new Report(this, output.emit);
    this.honoursOnly = settings.only || settings.honoursOnly || !settings.isChild;
    this.runsOnly = settings.only;
    this.acceptsChildren = true;
    const { coverage, randomSeed, rerunFailuresFilePath: stateFile, cwd } = settings;
    if (stateFile) this.attempts = new (load('test/attempts.js').Attempts)(stateFile, cwd);
    if (randomSeed !== undefined) this.pick = load('test/shuffle.js').seededPicker(randomSeed);
    if (coverage) this.#coverage = new (load('test/coverage/collector.js').Collector)(coverage);
    this.#coverage?.includeThisProcess();
    for (const [event, listener] of Object.entries(this.#listeners)) process.on(event, listener);
  }

  /** Lets the tests start, once the code that declares them has had its turn. */
  async begin() {
    await new Promise((resolve) => process.nextTick(resolve));
    this.#isPaused = false;
    this.startChildren();
  }

  startChildren() {
    if (!this.#isPaused) super.startChildren();
  }

  selects(task) {
    const isPassedOver = task.parent.runsOnly || (this.honoursOnly && task.only === false);
    if (isPassedOver && !task.containsOnly) return false;
    const { namePatterns, skipPatterns } = this.#settings;
    if (skipPatterns.length > 0 && isNamed(task, skipPatterns)) return false;
    return (
      namePatterns.length === 0 ||
      isNamed(task, namePatterns) ||
      task.children.some((child) => this.selects(child))
    );
  }

  /** The `after` hooks may be what closes the servers that keep the loop alive, so they cannot wait for it to end. */
  onIdle() {
    clearTimeout(this.#keepAlive);
    const soon = this.hasAllFiles ? queueMicrotask : setImmediate;
    soon(async () => {
      if (!this.isIdle) return;
      await this.#tearDown();
      if (this.#settings.forceExit || this.#settings.endsWhenIdle) await this.end();
      if (this.#settings.forceExit) process.exit();
    });
  }

  #tearDown() {
    return this.runAfterHooks(this.hooks.after.splice(0));
  }

  #onEscape(error, event) {
    const task = currentTask.getStore();
    const failure = error?.code === 'ERR_TEST_FAILURE' ? error : testFailure(error, event);
    if (task?.parent && !task.isFinished) return task.interrupt(failure);
    if (task?.runningHooks.size > 0) {
      for (const stop of task.runningHooks) stop(failure);
      return;
    }
    this.diagnostics.push(lateActivityNote(task, error, event));
    this.report.tally.success = false;
  }

  /** A test may be waiting for something that does not keep the loop alive, such as `AbortSignal.timeout`. */
  #onLoopEmpty() {
    if (this.isIdle) this.end();
    else this.#keepAlive = setTimeout(() => {}, MAX_TIMEOUT);
  }

  async end() {
    if (this.#isEnding) return;
    this.#isEnding = true;
    await this.#tearDown();
    const { tally, emit } = this.report;
    if (this.error) this.#reportOwnFailure();
    for (const [event, listener] of Object.entries(this.#listeners)) process.off(event, listener);
    this.mocks?.reset();
    const { isChild, randomSeed } = this.#settings;
    if (isChild && this.attempts) emit(load('test/wire.js').PASSED_EVENT, { passed: this.attempts.passed });
    else this.attempts?.save();
    tally.summarize(emit, this.diagnostics, this.#elapsed(), { randomSeed, coverage: this.#coverage });
    await this.globalTeardown?.();
    await this.#output.close(tally.success);
  }

  #reportOwnFailure() {
    const { tally, emit } = this.report;
    const identity = { name: this.entryFile ?? this.name, nesting: 0 };
    const result = {
      ...identity,
      testNumber: tally.counts.topLevel + 1,
      details: { duration_ms: 0, type: 'test', error: this.error },
    };
    tally.record(result);
    emit('test:start', identity);
    emit('test:fail', result);
  }
}
