// Turns the progress of tasks into the events that reporters read. Results come in the order of declaration.

import { isCancellation } from './failure.js';

const SUMMARY_LINES = {
  tests: 'tests',
  suites: 'suites',
  pass: 'passed',
  fail: 'failed',
  cancelled: 'cancelled',
  skipped: 'skipped',
  todo: 'todo',
};

/** Counts results as they go by, and ends a run with its totals. */
export class Tally {
  counts = { tests: 0, failed: 0, passed: 0, cancelled: 0, skipped: 0, todo: 0, topLevel: 0, suites: 0 };
  success = true;

  record({ nesting, skip, todo, details: { type, error } }) {
    const { counts } = this;
    if (nesting === 0) counts.topLevel++;
    if (error && !skip && !todo) this.success = false;
    counts[type === 'suite' ? 'suites' : 'tests']++;
    if (type === 'suite') return;
    if (skip) counts.skipped++;
    else if (todo) counts.todo++;
    else if (error) counts[isCancellation(error) ? 'cancelled' : 'failed']++;
    else counts.passed++;
  }

  /** @param {{randomSeed?: number, coverage?: object}} extras `coverage` is the run's `Collector`. */
  summarize(emit, notes, duration, { randomSeed, coverage }) {
    const { counts } = this;
    const say = (message, level = 'info') => emit('test:diagnostic', { nesting: 0, message, level });
    const { summary, warning, errors = [] } = coverage?.finish() ?? {};
    emit('test:plan', { nesting: 0, count: counts.topLevel });
    for (const note of notes) say(note);
    if (randomSeed !== undefined) say(`Randomized test order seed: ${randomSeed}`);
    if (warning) say(warning);
    for (const [label, key] of Object.entries(SUMMARY_LINES)) say(`${label} ${counts[key]}`);
    say(`duration_ms ${duration}`);
    for (const error of errors) say(error, 'error');
    if (summary) emit('test:coverage', { nesting: 0, summary });
    if (warning || errors.length > 0) [this.success, process.exitCode] = [false, 1];
    emit('test:summary', { success: this.success, counts, duration_ms: duration });
  }
}

const expectationLabel = (expectation) =>
  typeof expectation === 'string' ? expectation : (expectation.label ?? true);

export class Report {
  tally = new Tally();
  /** For each task: its id, its number among its siblings, and how far its report has got. */
  #entries = new Map();
  #lastId = 0;

  /** @param {(type: string, data: object) => void} emit */
  constructor(root, emit) {
    this.emit = emit;
    this.root = root;
    this.#track(root).isAnnounced = true;
  }

  #track(task) {
    if (!this.#entries.has(task)) {
      this.#entries.set(task, { id: this.#lastId++, number: 0, numbered: 0, flushed: 0, isAnnounced: false });
    }
    return this.#entries.get(task);
  }

  #identity(task) {
    return { name: task.name, nesting: task.nesting, testId: this.#track(task).id, ...task.location };
  }

  #result(task) {
    const entry = this.#track(task);
    entry.number ||= ++this.#track(task.parent).numbered;
    const details = { duration_ms: task.duration, type: task.type };
    if (task.error) details.error = task.error;
    if (this.root.attempts) details.attempt = this.root.attempts.number;
    if (task.passedOnAttempt !== undefined) details.passed_on_attempt = task.passedOnAttempt;
    const result = { ...this.#identity(task), testNumber: entry.number, details };
    if (task.skip) result.skip = task.skip;
    else if (task.todo) result.todo = task.todo;
    else if (task.expectFailure && task.type === 'test')
      result.expectFailure = expectationLabel(task.expectFailure);
    return result;
  }

  enqueued(task) {
    this.emit('test:enqueue', { ...this.#identity(task), type: task.type });
  }

  dequeued(task) {
    this.#track(task).number = ++this.#track(task.parent).numbered;
    this.emit('test:dequeue', { ...this.#identity(task), type: task.type });
  }

  completed(task) {
    if (!task.isOmitted) {
      const result = this.#result(task);
      result.details.passed = task.error === undefined;
      this.emit('test:complete', result);
    }
    this.#flush(this.root);
  }

  #announce(task) {
    const entry = this.#track(task);
    if (entry.isAnnounced) return;
    entry.isAnnounced = true;
    this.#announce(task.parent);
    this.emit('test:start', this.#identity(task));
  }

  /** Reports what is ready of `task`, and says whether that was all of it. */
  #flush(task) {
    if (task.isOmitted) return task.isFinished;
    const entry = this.#track(task);
    for (; entry.flushed < task.children.length; entry.flushed++) {
      if (!this.#flush(task.children[entry.flushed])) return false;
    }
    if (!task.isFinished) return false;
    this.#announce(task);
    const place = { nesting: task.nesting, ...task.location };
    if (entry.numbered > 0)
      this.emit('test:plan', { ...place, nesting: task.nesting + 1, count: entry.numbered });
    const result = this.#result(task);
    this.tally.record(result);
    this.root.attempts?.record(task);
    this.emit(task.error ? 'test:fail' : 'test:pass', result);
    for (const message of task.diagnostics)
      this.emit('test:diagnostic', { ...place, message, level: 'info' });
    return true;
  }
}
