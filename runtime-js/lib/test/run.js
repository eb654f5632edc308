// `run`, which starts test files and gives their events as a stream.

import { invalidArgType, invalidArgValue, notImplemented } from '../internal/errors.js';
import { warnNoEffect } from '../internal/no-effect.js';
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
import { toPattern } from './settings.js';
import { runFiles } from './start.js';
import { readConcurrency, spareProcessors } from './task.js';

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

function readSettings(options) {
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
    execArgv,
    env,
    ...readLimits(options, Infinity),
    concurrency: readConcurrency(options.concurrency, 1, spareProcessors()),
    namePatterns: readPatterns(options.testNamePatterns, 'options.testNamePatterns'),
    skipPatterns: readPatterns(options.testSkipPatterns, 'options.testSkipPatterns'),
  };
}

function chooseFiles({ files, globPatterns, shard }, cwd) {
  if (files !== undefined) validateArray(files, 'options.files');
  if (globPatterns !== undefined) validateArray(globPatterns, 'options.globPatterns');
  if (files?.length > 0 && globPatterns?.length > 0) {
    throw invalidArgValue(
      'options.globPatterns',
      globPatterns,
      "is not supported when specifying 'options.files'",
    );
  }
  return shardOf(files ?? findTestFiles(globPatterns ?? [], cwd), shard);
}

export function run(options = {}) {
  validateObject(options, 'options');
  const { isolation = 'process', setup, globalSetupPath } = options;
  validateOneOf(isolation, 'options.isolation', ['process', 'none']);
  if (globalSetupPath !== undefined) validateString(globalSetupPath, 'options.globalSetupPath');
  if (setup !== undefined) validateFunction(setup, 'options.setup');
  for (const name of ['watch', 'coverage', 'rerunFailuresFilePath', 'randomize']) {
    if (options[name]) throw notImplemented(`The ${name} option of run()`);
  }
  if (options.randomSeed !== undefined) warnNoEffect('The randomSeed option of run()', 'tests run in order');
  if (options.inspectPort !== undefined)
    warnNoEffect('The inspectPort option of run()', 'pass --inspect in execArgv');
  const settings = readSettings(options);
  const files = chooseFiles(options, settings.cwd);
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
    await runFiles(files, { ...settings, isolation, globalSetupPath }, output);
  }
  start().catch((error) => stream.destroy(error));
  return stream;
}
