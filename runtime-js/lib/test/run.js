// `run`, which starts test files and gives their events as a stream.

import { runtimeOptions } from 'native:options';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import {
  validateArray,
  validateBoolean,
  validateFunction,
  validateObject,
  validateOneOf,
  validateString,
} from '../internal/validators.js';
import { Readable } from '../stream/readable.js';
import { findTestFiles, shardOf } from './files.js';
import { readLimits } from './limits.js';
import { Root } from './root.js';
import { inheritedFlags, readSeed, readThreshold, refuseConflicts, toPattern } from './settings.js';
import { runFiles } from './start.js';
import { readConcurrency } from './task.js';

class TestsStream extends Readable {
  constructor() {
    super({ objectMode: true, highWaterMark: Number.MAX_SAFE_INTEGER, read() {} });
  }
}

function readPatterns(given, name) {
  return [given ?? []].flat().map((pattern, index) => {
    if (typeof pattern === 'string' || pattern instanceof RegExp)
      return toPattern(pattern, `${name}[${index}]`);
    throw invalidArgType(`${name}[${index}]`, ['string', 'RegExp'], pattern);
  });
}

function readGlobs(given, name) {
  if (given === undefined || given === null) return [];
  const globs = Array.isArray(given) ? given : [given];
  for (const [index, glob] of globs.entries()) validateString(glob, `${name}[${index}]`);
  return globs;
}

function readCoverage(options, cwd) {
  const { coverage = false, lineCoverage = 0, branchCoverage = 0, functionCoverage = 0 } = options;
  validateBoolean(coverage, 'options.coverage');
  const settings = {
    cwd,
    include: readGlobs(options.coverageIncludeGlobs, 'options.coverageIncludeGlobs'),
    exclude: readGlobs(options.coverageExcludeGlobs, 'options.coverageExcludeGlobs'),
    sourceMaps: runtimeOptions.modules.enableSourceMaps,
    thresholds: {
      line: readThreshold(lineCoverage, 'options.lineCoverage'),
      branch: readThreshold(branchCoverage, 'options.branchCoverage'),
      function: readThreshold(functionCoverage, 'options.functionCoverage'),
    },
  };
  return coverage ? settings : undefined;
}

function readSettings(options) {
  const { watch = false, randomize = false, rerunFailuresFilePath, shard, inspectPort } = options;
  validateBoolean(watch, 'options.watch');
  validateBoolean(randomize, 'options.randomize');
  if (rerunFailuresFilePath !== undefined)
    validateString(rerunFailuresFilePath, 'options.rerunFailuresFilePath');
  const { cwd = process.cwd(), only = false, forceExit = false, argv = [], execArgv = [], env } = options;
  validateString(cwd, 'options.cwd');
  validateBoolean(only, 'options.only');
  validateBoolean(forceExit, 'options.forceExit');
  validateArray(argv, 'options.argv');
  validateArray(execArgv, 'options.execArgv');
  if (env !== undefined) validateObject(env, 'options.env');
  return {
    cwd,
    only,
    forceExit,
    argv,
    execArgv: [...inheritedFlags(), ...execArgv],
    env,
    watch,
    shard,
    inspectPort,
    rerunFailuresFilePath,
    updateSnapshots: runtimeOptions.test.updateSnapshots,
    randomSeed: readSeed(randomize, options.randomSeed, 'options.randomSeed'),
    coverage: readCoverage(options, cwd),
    endsWhenIdle: true,
    ...readLimits(options, Infinity),
    concurrency: readConcurrency(options.concurrency, 1, true),
    namePatterns: readPatterns(options.testNamePatterns, 'options.testNamePatterns'),
    skipPatterns: readPatterns(options.testSkipPatterns, 'options.testSkipPatterns'),
  };
}

/** Checks the options now, and gives the function that lists the files. */
function fileFinder({ files, globPatterns, shard }, cwd) {
  if (files !== undefined) validateArray(files, 'options.files');
  if (globPatterns !== undefined) validateArray(globPatterns, 'options.globPatterns');
  if (files?.length > 0 && globPatterns?.length > 0) {
    throw invalidArgValue(
      'options.globPatterns',
      globPatterns,
      "is not supported when specifying 'options.files'",
    );
  }
  shardOf([], shard);
  return () => shardOf(files ?? findTestFiles(globPatterns ?? [], cwd), shard);
}

export function run(options = {}) {
  validateObject(options, 'options');
  const { isolation = 'process', setup, globalSetupPath } = options;
  validateOneOf(isolation, 'options.isolation', ['process', 'none']);
  if (globalSetupPath !== undefined) validateString(globalSetupPath, 'options.globalSetupPath');
  if (setup !== undefined) validateFunction(setup, 'options.setup');
  const settings = readSettings(options);
  let findFiles = fileFinder(options, settings.cwd);
  refuseConflicts(settings);
  if (isolation === 'process' && process.env.NODE_TEST_CONTEXT !== undefined) {
    process.emitWarning(
      'node:test run() is being called recursively within a test file. skipping running files.',
    );
    [findFiles, settings.watch] = [() => [], false];
  }
  const stream = new TestsStream();
  const output = {
    emit(type, data) {
      stream.emit(type, data);
      stream.push({ type, data });
    },
    close: () => stream.push(null),
  };
  async function start() {
    await setup?.(stream);
    await runFiles(
      findFiles,
      { ...settings, isolation, globalSetupPath },
      {
        openOutput: () => output,
        openRoot: () => new Root(settings, output),
      },
    );
  }
  start().catch((error) => stream.destroy(error));
  return stream;
}
