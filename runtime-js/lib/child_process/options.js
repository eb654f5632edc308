// The arguments that all ways of starting a child share.

import { isSignal, signalNumber } from 'native:child_process';
import { pathText } from 'native:fs';
import { load } from 'native:loader';
import { codedError, invalidArgType, invalidArgValue, outOfRange } from '../internal/errors.js';
import { validateBoolean, validateObject, validateString } from '../internal/validators.js';
import { warnDeprecated } from '../util/deprecate.js';

export const MAX_BUFFER = 1024 * 1024;
const SHELL_WARNING =
  'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
  'as the arguments are not escaped, only concatenated.';

export const isAbsent = (value) => value === undefined || value === null;

export function refuseNullBytes(value, name) {
  if (typeof value === 'string' && value.includes('\0')) {
    throw invalidArgValue(name, value, 'must be a string without null bytes');
  }
}

export function checkText(value, name) {
  validateString(value, name);
  refuseNullBytes(value, name);
}

export function toSignalNumber(signal) {
  if (typeof signal === 'number' && isSignal(signal)) return signal;
  const number = typeof signal === 'string' ? signalNumber(signal.toUpperCase()) : undefined;
  if (number === undefined)
    throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${String(signal)}`);
  return number;
}

/** Checks the options that say when a child is killed, and with what. */
export function limitsOf({ timeout, maxBuffer, killSignal }) {
  if (!isAbsent(timeout) && !(Number.isInteger(timeout) && timeout >= 0)) {
    throw outOfRange('timeout', 'an unsigned integer', timeout);
  }
  if (!isAbsent(maxBuffer) && !(typeof maxBuffer === 'number' && maxBuffer >= 0)) {
    throw outOfRange('options.maxBuffer', 'a positive number', maxBuffer);
  }
  const signal = killSignal ?? 'SIGTERM';
  if (typeof signal !== 'string' && typeof signal !== 'number') {
    throw invalidArgType('options.killSignal', ['string', 'number'], signal);
  }
  return { timeout, maxBuffer, killSignal: toSignalNumber(signal) };
}

/** Own properties only, so that nothing on `Object.prototype` can choose a shell or a user. */
export function copyOptions(options, defaults) {
  if (options !== undefined) validateObject(options, 'options');
  return { __proto__: null, ...defaults, ...options };
}

function environmentPairs(env) {
  const pairs = [];
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    refuseNullBytes(name, `options.env['${name}']`);
    refuseNullBytes(value, `options.env['${name}']`);
    pairs.push(`${name}=${value}`);
  }
  // A child is measured with its parent, unless it is given a value of its own.
  const coverage = process.env.NODE_V8_COVERAGE;
  if (coverage && !('NODE_V8_COVERAGE' in Object(env))) pairs.push(`NODE_V8_COVERAGE=${coverage}`);
  return pairs;
}

function checkOptions(options) {
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments']) {
    if (!isAbsent(options[name])) validateBoolean(options[name], `options.${name}`);
  }
  for (const name of ['uid', 'gid']) {
    const id = options[name];
    if (!isAbsent(id) && (typeof id !== 'number' || id !== (id | 0)))
      throw invalidArgType(`options.${name}`, 'int32', id);
  }
  const { shell, argv0 } = options;
  if (!isAbsent(shell) && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw invalidArgType('options.shell', ['boolean', 'string'], shell);
  }
  refuseNullBytes(shell, 'options.shell');
  if (!isAbsent(argv0)) checkText(argv0, 'options.argv0');
}

/** From `(file[, args][, options])` to what `ChildProcess#spawn` takes. */
export function launchOptions(command, second, third, defaults) {
  checkText(command, 'file');
  if (command === '') throw invalidArgValue('file', command, 'cannot be empty');
  if (!isAbsent(second) && typeof second !== 'object') throw invalidArgType('args', 'object', second);
  const [given, rest] = isAbsent(second) || Array.isArray(second) ? [second ?? [], third] : [[], second];
  let args = Array.from(given, (arg) => `${arg}`);
  for (const [index, arg] of args.entries()) refuseNullBytes(arg, `args[${index}]`);
  const options = copyOptions(rest, defaults);
  if (!isAbsent(options.cwd)) options.cwd = pathText(options.cwd, 'options.cwd');
  checkOptions(options);

  options.file = command;
  if (options.shell) {
    if (args.length > 0) warnDeprecated(SHELL_WARNING, 'DEP0190');
    options.file = options.shell === true ? '/bin/sh' : options.shell;
    args = ['-c', [command, ...args].join(' ')];
  }
  options.args = [options.argv0 ?? options.file, ...args];
  let env = options.env || process.env;
  // Another program, Node among them, might refuse Coil's flags.
  if (process.permission && command === process.execPath)
    env = load('process/permission.js').environmentForChild(env, args);
  options.envPairs = environmentPairs(env);
  return options;
}

/** From `([args][, options][, callback])`, as `execFile` and `execFileSync` take them. */
export function execFileArguments(...given) {
  const args = Array.isArray(given[0]) || isAbsent(given[0]) ? given.shift() : undefined;
  const options = typeof given[0] === 'function' ? undefined : (given.shift() ?? undefined);
  if (options !== undefined)
    validateObject(options, args === undefined && typeof options !== 'object' ? 'args' : 'options');
  const callback = given[0] ?? undefined;
  if (callback !== undefined && typeof callback !== 'function')
    throw invalidArgType('callback', 'Function', callback);
  return { args: args ?? [], options, callback };
}

/** The options with which `exec` and `execSync` run a command. */
export function shellOptions(command, options) {
  checkText(command, 'command');
  if (command === '') throw invalidArgValue('command', command, 'cannot be empty');
  const copy = { __proto__: null, ...options };
  if (typeof copy.shell !== 'string') copy.shell = true;
  return copy;
}
