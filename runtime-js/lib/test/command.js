// `coil --test`

import { runtimeOptions } from 'native:options';
import { invalidArgValue } from '../internal/errors.js';
import { findTestFiles, shardOf } from './files.js';
import { processOutput } from './output.js';
import { settingsFromFlags } from './settings.js';
import { runFiles } from './start.js';
import { spareProcessors } from './task.js';

const RUNNER_SWITCH = /^--test(-only|-force-exit|-update-snapshots)?$/;

/** The flags of this process that are not the runner's, each with its value. */
function inheritedFlags() {
  const kept = [];
  const args = process.execArgv.values();
  for (const arg of args) {
    if (!arg.startsWith('--test')) kept.push(arg);
    else if (!RUNNER_SWITCH.test(arg) && !arg.includes('=')) args.next();
  }
  return kept;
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
  const cwd = process.cwd();
  const found = findTestFiles(patterns, cwd);
  if (found.length === 0 && patterns.some((pattern) => !/[*?[{(]/.test(pattern))) {
    console.error(`Could not find '${patterns.join(', ')}'`);
    process.exitCode = 1;
    return;
  }
  const files = shardOf(found, shardFromFlag());
  const settings = {
    ...settingsFromFlags(),
    cwd,
    argv: [],
    isolation: runtimeOptions.test.isolation,
    globalSetupPath: runtimeOptions.test.globalSetup,
    execArgv: inheritedFlags(),
    updateSnapshots: runtimeOptions.test.updateSnapshots,
    concurrency: runtimeOptions.test.concurrency || spareProcessors(),
  };
  await runFiles(files, settings, processOutput({ isChild: false }));
}
