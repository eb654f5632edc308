// Runs each test file in a process of its own, and merges their events into one run.

import childProcess from '../child_process/index.js';
import path from '../path/index.js';
import { stopwatch } from './clock.js';
import { testFailure } from './failure.js';
import { Tally } from './report.js';
import { readLine } from './wire.js';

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

function childFlags({ only, forceExit, timeout, namePatterns, skipPatterns, updateSnapshots, execArgv }) {
  const switches = {
    '--test-only': only,
    '--test-force-exit': forceExit,
    '--test-update-snapshots': updateSnapshots,
  };
  return [
    ...Object.keys(switches).filter((name) => switches[name]),
    ...(timeout === Infinity ? [] : [`--test-timeout=${timeout}`]),
    ...namePatterns.map((pattern) => `--test-name-pattern=${pattern}`),
    ...skipPatterns.map((pattern) => `--test-skip-pattern=${pattern}`),
    ...execArgv,
  ];
}

/** Resolves, when the child has gone, to its failure if it had one. */
function runChild(name, settings, workerId, emit) {
  const { cwd, signal, argv, env = process.env } = settings;
  const child = childProcess.spawn(
    process.execPath,
    [...childFlags(settings), path.resolve(cwd, name), ...argv],
    {
      cwd,
      signal,
      env: { ...env, NODE_TEST_CONTEXT: 'child-v8', NODE_TEST_WORKER_ID: `${workerId}` },
      stdio: ['ignore', 'pipe', 'pipe'],
    },
  );
  onLines(child.stdout, (line) => {
    const { printed, event } = readLine(line);
    if (printed !== '') emit('test:stdout', { file: name, message: printed });
    if (event) emit(event.type, event.data);
  });
  onLines(child.stderr, (line) => emit('test:stderr', { file: name, message: `${line}\n` }));
  return new Promise((resolve) => {
    child.on('error', (error) =>
      resolve(testFailure(error, signal?.aborted ? 'testAborted' : 'testCodeFailure')),
    );
    child.on('close', (exitCode, killedBy) => {
      resolve(
        exitCode === 0
          ? undefined
          : Object.assign(testFailure('test failed', 'testCodeFailure'), { exitCode, signal: killedBy }),
      );
    });
  });
}

/** A child's own totals are left out, since the run has its own. */
const isChildTotal = (type, data) =>
  data.nesting === 0 &&
  (type === 'test:plan' || (type === 'test:diagnostic' && !data.file && /^\w+ [\d.]+$/.test(data.message)));

/** The file is itself reported as a test when it has none, or fails in a way that none of them explains. */
async function runFile(name, settings, workerId, emit) {
  const identity = { name, nesting: 0, line: 1, column: 1, file: path.resolve(settings.cwd, name) };
  const elapsed = stopwatch();
  const own = new Tally();
  emit('test:dequeue', { ...identity, type: 'test' });
  const error = await runChild(name, settings, workerId, (type, data) => {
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

/** Resolves to whether all passed. Events come a file at a time, in the order of `files`. */
export async function runInChildren(files, settings, emit) {
  const elapsed = stopwatch();
  const tally = new Tally();
  const jobs = files.map((name) => ({ name, held: [], isDone: false }));
  let reporting = 0;

  function forward(type, data) {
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
      await runFile(job.name, settings, slot + 1, (type, data) => {
        job.held.push([type, data]);
        flush();
      });
      job.isDone = true;
      flush();
    }
  }

  for (const name of files)
    emit('test:enqueue', {
      name,
      nesting: 0,
      type: 'test',
      line: 1,
      column: 1,
      file: path.resolve(settings.cwd, name),
    });
  await Promise.all(Array.from({ length: Math.min(settings.concurrency, files.length) }, work));
  tally.summarize(emit, [], elapsed());
  return tally.success;
}
