// The runner's settings, from the flags.

import { flagsWithout, runtimeOptions } from 'native:options';
import { invalidArgValue } from '../internal/errors.js';
import { validateInteger, validateUint32 } from '../internal/validators.js';

const EXTENSIONS = runtimeOptions.modules.noStripTypes ? 'js,cjs,mjs' : 'js,cjs,mjs,ts,cts,mts';

export const DEFAULT_PATTERN = `**/{test,test/**/*,test-*,*[._-]test}.{${EXTENSIONS}}`;

/** The flags of this process that a test file's process does not get as they are, by how they start. */
const NOT_INHERITED = [
  '--test',
  '--watch',
  '--experimental-test-coverage',
  '--experimental-test-isolation',
  '--experimental-config-file',
  '--experimental-default-config-file',
  '--eval',
  '--print',
  '--input-type',
  '--interactive',
];

export const inheritedFlags = () => flagsWithout(NOT_INHERITED);

/** Takes a `RegExp`, its source, or a literal such as `/name/i`. */
export function toPattern(value, name) {
  if (value instanceof RegExp) return value;
  const [, source = value, flags] = /^\/(.*)\/([a-z]*)$/s.exec(value) ?? [];
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw invalidArgValue(name, value, `is an invalid regular expression. ${error.message}`);
  }
}

const patternsOf = (values, name) => values.map((value) => toPattern(value, name));

export function readThreshold(value, name) {
  validateInteger(value, name, 0, 100);
  return value;
}

function coverageFromFlags() {
  // As on Node, a fraction is dropped.
  const threshold = (text, name) => readThreshold(Math.trunc(text ?? 0), `--test-coverage-${name}`);
  const exclude = runtimeOptions.test.coverageExclude;
  return {
    cwd: process.cwd(),
    include: runtimeOptions.test.coverageInclude,
    exclude: exclude.length > 0 ? exclude : [DEFAULT_PATTERN],
    sourceMaps: runtimeOptions.modules.enableSourceMaps || runtimeOptions.modules.transformTypes,
    thresholds: {
      line: threshold(runtimeOptions.test.coverageLines, 'lines'),
      branch: threshold(runtimeOptions.test.coverageBranches, 'branches'),
      function: threshold(runtimeOptions.test.coverageFunctions, 'functions'),
    },
  };
}

/** The seed of the order, or `undefined` if tests run as they are declared. */
export function readSeed(randomize, seed, name) {
  if (seed === undefined || seed === null) return randomize ? Math.floor(Math.random() * 2 ** 32) : undefined;
  validateUint32(seed, name);
  return seed;
}

export function refuseConflicts({ watch, shard, forceExit, randomSeed, rerunFailuresFilePath }) {
  const isRandom = randomSeed !== undefined;
  const [name, reason] =
    [
      ['shard', 'shards not supported with watch mode', watch && shard],
      ['forceExit', 'is not supported with watch mode', watch && forceExit],
      ['randomize', 'is not supported with watch mode', watch && isRandom],
      ['randomize', 'is not supported with rerun failures mode', isRandom && rerunFailuresFilePath],
    ].find((conflict) => conflict[2]) ?? [];
  if (name) throw invalidArgValue(`options.${name}`, true, reason);
}

export function settingsFromFlags() {
  const isChild = process.env.NODE_TEST_CONTEXT === 'child-v8';
  return {
    isChild,
    cwd: process.cwd(),
    only: runtimeOptions.test.only,
    forceExit: runtimeOptions.test.forceExit,
    timeout: runtimeOptions.test.timeout || Infinity,
    namePatterns: patternsOf(runtimeOptions.test.namePatterns, '--test-name-pattern'),
    skipPatterns: patternsOf(runtimeOptions.test.skipPatterns, '--test-skip-pattern'),
    updateSnapshots: runtimeOptions.test.updateSnapshots,
    randomSeed: readSeed(runtimeOptions.test.randomize, runtimeOptions.test.randomSeed, '--test-random-seed'),
    rerunFailuresFilePath: runtimeOptions.test.rerunFailures,
    coverage: runtimeOptions.test.coverage && !isChild ? coverageFromFlags() : undefined,
  };
}
