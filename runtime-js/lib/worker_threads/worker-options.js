// Checks the arguments of `new Worker`, and puts them in the form that the native side takes.

import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { heapLimit } from 'native:worker_threads';
import { SHARE_ENV } from './this-thread.js';

const errors = () => load('internal/errors.js');

const warnNoEffect = (subject, reason) => load('internal/no-effect.js').warnNoEffect(subject, reason);

const MEGABYTE = 2 ** 20;

/** The engine has no young generation and no machine code. The stack is the one that a worker's thread starts with. */
const FIXED_SIZES = { maxYoungGenerationSizeMb: 0, codeRangeSizeMb: 0, stackSizeMb: 4 };

/** A worker takes these from its parent, whatever its `execArgv` says. */
const INHERITED_LIMITS = new Map([
  ['--max-memory', runtimeOptions.limits.maxMemoryMb],
  ['--max-run-time', runtimeOptions.limits.maxRunTime],
]);

function invalidPath(filename) {
  const scheme = ['file://', 'data:'].find((prefix) => filename.startsWith(prefix));
  const advice = scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : '';
  const rule = "must be an absolute path or a relative path starting with './' or '../'.";
  return errors().codedError(
    TypeError,
    'ERR_WORKER_PATH',
    `The worker script or module filename ${rule}${advice} Received "${filename}"`,
  );
}

/** @returns {{ kind: 'eval' | 'file' | 'url', entry: string }} */
function readEntry(filename, options) {
  const isText = typeof filename === 'string';
  if (options.eval) {
    if (isText) return { kind: 'eval', entry: filename };
    throw errors().invalidArgValue(
      'options.eval',
      options.eval,
      "must be false when 'filename' is not a string",
    );
  }
  if (isText) {
    if (/^\.{0,2}\//.test(filename)) return { kind: 'file', entry: filename };
    throw invalidPath(filename);
  }
  const { fileURLToPath, isURL } = load('url/convert.js');
  if (!isURL(filename)) throw errors().invalidArgType('filename', ['string', 'URL'], filename);
  return filename.protocol === 'data:'
    ? { kind: 'url', entry: filename.href }
    : { kind: 'file', entry: fileURLToPath(filename) };
}

function readList(list, name) {
  if (!list) return undefined;
  if (!Array.isArray(list)) throw errors().invalidArgType(name, 'Array', list);
  return list.map(String);
}

/** The worker's own variables as pairs, or `undefined` for those of this thread. */
function readEnv(env) {
  if (env === undefined || env === null || env === SHARE_ENV) return undefined;
  if (typeof env === 'object') return Object.entries(env).map(([name, value]) => [name, `${value}`]);
  throw errors().invalidArgType(
    'options.env',
    ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'],
    env,
  );
}

function readLimits(given) {
  const limits = { ...FIXED_SIZES, maxOldGenerationSizeMb: heapLimit() / MEGABYTE };
  for (const key in limits) if (typeof given?.[key] === 'number') limits[key] = given[key];
  if (limits.stackSizeMb !== FIXED_SIZES.stackSizeMb)
    warnNoEffect('resourceLimits.stackSizeMb', 'the depth of calls is fixed');
  return limits;
}

function readFlags(given) {
  const words = readList(given, 'options.execArgv');
  for (const name of words?.map((word) => word.split('=', 1)[0]) ?? []) {
    if (INHERITED_LIMITS.has(name) && INHERITED_LIMITS.get(name) === undefined)
      warnNoEffect(`${name} in a worker's execArgv`, "a worker shares its parent's limits");
  }
  return words;
}

export function readWorkerOptions(filename, options) {
  const { name = '', env, resourceLimits: limits } = options;
  if (typeof name !== 'string') throw errors().invalidArgType('options.name', 'string', name);
  const resourceLimits = readLimits(limits);
  return {
    execArgv: readFlags(options.execArgv),
    argv: readList(options.argv, 'options.argv') ?? [],
    ...readEntry(filename, options),
    env: readEnv(env),
    sharesEnv: env === SHARE_ENV,
    tracksDescriptors: Boolean(options.trackUnmanagedFds ?? true),
    name: name.trim(),
    resourceLimits,
    heapLimitMb: limits?.maxOldGenerationSizeMb > 0 ? resourceLimits.maxOldGenerationSizeMb : undefined,
  };
}
