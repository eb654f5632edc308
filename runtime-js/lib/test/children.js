// Runs each test file in a process of its own, and merges their events into one run.

import { load } from 'native:loader';
import childProcess from '../child_process/index.js';
import path from '../path/index.js';
import { stopwatch } from './clock.js';
import { testFailure } from './failure.js';
import { Tally } from './report.js';
import { spareProcessors } from './task.js';
import { PASSED_EVENT, readLine } from './wire.js';

function onLines(stream, receive) {
  let pieces = [];
  stream.setEncoding('utf8').on('data', (chunk) => {
    const lines = chunk.split('\n');
    const unfinished = lines.pop();
    for (const line of lines) receive(pieces.splice(0).join('') + line);
    pieces.push(unfinished);
  });
  stream.on('end', () => {
    if (pieces.some(Boolean)) receive(pieces.join(''));
    pieces = [];
  });
}

const isInspected = ({ execArgv }) =>
  /(^| )--inspect(-brk|-wait)?(=| |$)/.test([...execArgv, process.env.NODE_OPTIONS].join(' '));

/** This process has the usual port, so each child gets a later one. */
let lastPortOffset = 0;

function inspectPortOf({ inspectPort }) {
  const given = typeof inspectPort === 'function' ? inspectPort() : inspectPort;
  if (given === undefined || given === null) return process.debugPort && process.debugPort + ++lastPortOffset;
  return load('net/arguments.js').toPort(given);
}

function childFlags(settings) {
  const { timeout, namePatterns, skipPatterns, execArgv } = settings;
  const switches = {
    '--test-only': settings.only,
    '--test-force-exit': settings.forceExit,
    '--test-update-snapshots': settings.updateSnapshots,
  };
  const values = {
    '--test-timeout': timeout === Infinity ? undefined : timeout,
    '--test-random-seed': settings.randomSeed,
    '--test-rerun-failures': settings.rerunFailuresFilePath,
    '--inspect-port': isInspected(settings) ? inspectPortOf(settings) : undefined,
  };
  return [
    ...Object.keys(switches).filter((name) => switches[name]),
    ...namePatterns.map((pattern) => `--test-name-pattern=${pattern}`),
    ...skipPatterns.map((pattern) => `--test-skip-pattern=${pattern}`),
    ...execArgv,
    ...Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)),
  ];
}

/** Resolves, when the child has gone, to its failure if it had one. */
async function runChild({ name, program }, settings, workerId, emit) {
  const { cwd, signal, coverageFolder } = settings;
  const env = {
    ...(settings.env ?? process.env),
    NODE_TEST_CONTEXT: 'child-v8',
    NODE_TEST_WORKER_ID: `${workerId}`,
  };
  if (coverageFolder) env.NODE_V8_COVERAGE = coverageFolder;
  const modules = settings.listModules?.(name);
  try {
    signal?.throwIfAborted();
    const words = [...(modules ? [modules.flag] : []), ...childFlags(settings), ...program];
    const child = childProcess.spawn(process.execPath, words, {
      cwd,
      signal,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    return await follow(child, name, emit);
  } catch (error) {
    return testFailure(error, signal?.aborted ? 'testAborted' : 'testCodeFailure');
  } finally {
    modules?.close();
  }
}

function follow(child, name, emit) {
  onLines(child.stdout, (line) => {
    const { printed, event } = readLine(line);
    if (printed !== '') emit('test:stdout', { file: name, message: printed });
    if (event) emit(event.type, event.data);
  });
  onLines(child.stderr, (line) => emit('test:stderr', { file: name, message: `${line}\n` }));
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (exitCode, killedBy) => {
      resolve(
        exitCode === 0
          ? undefined
          : Object.assign(testFailure('test failed', 'testCodeFailure'), { exitCode, signal: killedBy }),
      );
    });
  });
}

const TOTAL = /^(\w+|Randomized test order seed:) [\d.]+$/;

/** A child's own totals are left out, since the run has its own. */
const isChildTotal = (type, data) =>
  data.nesting === 0 &&
  (type === 'test:plan' || (type === 'test:diagnostic' && !data.file && TOTAL.test(data.message)));

/** The file is itself reported as a test when it has none, or fails in a way that none of them explains. */
async function runFile(job, settings, workerId, emit) {
  const { name } = job;
  const identity = { name, nesting: 0, line: 1, column: 1, file: path.resolve(settings.cwd, name) };
  const elapsed = stopwatch();
  const own = new Tally();
  emit('test:dequeue', { ...identity, type: 'test' });
  const error = await runChild(job, settings, workerId, (type, data) => {
    if (type === 'test:pass' || type === 'test:fail') own.record(data);
    if (!isChildTotal(type, data))
      emit(type, type === 'test:summary' ? { ...data, file: identity.file } : data);
  });
  const result = { ...identity, details: { duration_ms: elapsed(), type: 'test', ...(error && { error }) } };
  emit('test:complete', { ...result, details: { ...result.details, passed: !error } });
  if (own.counts.topLevel > 0 && !(error && own.success)) return;
  emit('test:start', identity);
  emit(error ? 'test:fail' : 'test:pass', result);
}

/** What each child runs. Files that are not isolated come here only in watch mode, and share one child. */
function programsOf(files, { cwd, argv, isolation }) {
  if (isolation === 'none')
    return files
      .slice(0, 1)
      .map((name) => ({ name, program: ['--test', '--test-isolation=none', ...files] }));
  return files.map((name) => ({ name, program: [path.resolve(cwd, name), ...argv] }));
}

/** Resolves to whether all passed. Events come a file at a time, in the order of `files`. */
export async function runInChildren(files, settings, emit) {
  const elapsed = stopwatch();
  const tally = new Tally();
  const { cwd, randomSeed, rerunFailuresFilePath: stateFile } = settings;
  const attempts = stateFile && new (load('test/attempts.js').Attempts)(stateFile, cwd);
  const coverage = settings.coverage && new (load('test/coverage/collector.js').Collector)(settings.coverage);
  const childSettings = { ...settings, coverageFolder: coverage?.folder };
  const jobs = programsOf(files, settings).map((job) => ({ ...job, held: [], isDone: false }));
  let reporting = 0;

  function forward(type, data) {
    if (type === PASSED_EVENT) return attempts && Object.assign(attempts.passed, data.passed);
    if (type !== 'test:pass' && type !== 'test:fail') return emit(type, data);
    tally.record(data);
    emit(type, data.nesting === 0 ? { ...data, testNumber: tally.counts.topLevel } : data);
  }

  function flush() {
    for (; reporting < jobs.length; reporting++) {
      for (const [type, data] of jobs[reporting].held.splice(0)) forward(type, data);
      if (!jobs[reporting].isDone) return;
    }
  }

  const waiting = jobs.values();
  async function work(_, slot) {
    for (const job of waiting) {
      if (settings.isInterrupted?.()) return;
      await runFile(job, childSettings, slot + 1, (type, data) => {
        if (settings.isInterrupted?.()) return;
        job.held.push([type, data]);
        flush();
      });
      job.isDone = true;
      flush();
    }
  }

  for (const { name } of jobs)
    emit('test:enqueue', {
      name,
      nesting: 0,
      type: 'test',
      line: 1,
      column: 1,
      file: path.resolve(settings.cwd, name),
    });
  const wanted = settings.concurrency === true ? spareProcessors() : settings.concurrency;
  await Promise.all(Array.from({ length: Math.min(isInspected(settings) ? 1 : wanted, jobs.length) }, work));
  if (settings.isInterrupted?.()) tally.success = false;
  else if (attempts) attempts.save();
  tally.summarize(emit, [], elapsed(), { randomSeed, coverage });
  return tally.success;
}
