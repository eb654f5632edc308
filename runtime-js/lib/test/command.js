// `coil --test`

import { load } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { invalidArgValue } from '../internal/errors.js';
import { findTestFiles, shardOf } from './files.js';
import { processOutput } from './output.js';
import { inheritedFlags, refuseConflicts, settingsFromFlags } from './settings.js';
import { runFiles } from './start.js';

const INVALID_ARGUMENT = 9;

function refusal() {
  const [flag] =
    [
      ['--check', runtimeOptions.program.check],
      ['--eval', runtimeOptions.program.eval !== undefined || runtimeOptions.program.print.isGiven],
      ['--interactive', runtimeOptions.program.interactive],
      ['--watch-path', runtimeOptions.process.watchPaths.length > 0],
    ].find(([, isGiven]) => isGiven) ?? [];
  return flag && `either --test or ${flag} can be used, not both`;
}

/** A signal ends the files that are running. The results so far are reported, and the global teardown runs. */
function signalOfInterruption() {
  const controller = new (load('events/abort.js').AbortController)();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

function shardFromFlag() {
  const text = runtimeOptions.test.shard;
  if (text === undefined) return undefined;
  if (!/^\d+\/\d+$/.test(text))
    throw invalidArgValue('--test-shard', text, 'must be in the form of <index>/<total>');
  const [index, total] = text.split('/').map(Number);
  return { index, total };
}

export async function runTestCommand(patterns) {
  if (refusal()) {
    console.error(`coil: ${refusal()}`);
    process.exitCode = INVALID_ARGUMENT;
    return;
  }
  const isolation = runtimeOptions.test.isolation ?? 'process';
  const settings = {
    concurrency: isolation === 'none' ? 1 : runtimeOptions.test.concurrency || true,
    ...settingsFromFlags(),
    isolation,
    argv: [],
    execArgv: inheritedFlags(),
    globalSetupPath: runtimeOptions.test.globalSetup,
    shard: shardFromFlag(),
    watch: runtimeOptions.process.watch,
  };
  if (process.env.NODE_DEBUG)
    load('util/debuglog.js').debuglog('test_runner')('test runner configuration:', settings);
  refuseConflicts(settings);
  const find = () => shardOf(findTestFiles(patterns, settings.cwd), settings.shard);
  const isNamed = patterns.some((pattern) => !/[*?[{(]/.test(pattern));
  if (isNamed && findTestFiles(patterns, settings.cwd).length === 0) {
    console.error(`Could not find '${patterns.join(', ')}'`);
    process.exitCode = 1;
    return;
  }
  const files = find();
  const signal = isolation === 'process' || settings.watch ? signalOfInterruption() : undefined;
  await runFiles(
    settings.watch ? find : () => files,
    { ...settings, signal, isInterrupted: () => signal?.aborted },
    {
      openOutput: () => processOutput(settings),
      openRoot: () => load('test/harness.js').processRoot(),
    },
  );
  // What the global setup has left open must not outlast a signal.
  if (signal?.aborted) process.exit();
}
