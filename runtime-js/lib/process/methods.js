// The methods of `process` that few programs call.

import { systemError } from 'native:errors';
import { load, requireBuiltin } from 'native:loader';
import * as binding from 'native:process';
import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import {
  validateArray,
  validateNumber,
  validateObject,
  validateString,
  validateUint32,
} from '../internal/validators.js';

const { process } = binding;

/** In the order of `getrusage`. */
const USAGE_NAMES = `userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize unsharedStackSize
  minorPageFault majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived signalsCount
  voluntaryContextSwitches involuntaryContextSwitches`.split(/\s+/);

export function umask(mask) {
  if (mask === undefined) return binding.getUmask();
  binding.refuseInWorker('Setting process.umask()');
  if (typeof mask === 'string' && !/^[0-7]+$/.test(mask)) {
    throw invalidArgValue('mask', mask, 'must be a 32-bit unsigned integer or an octal string');
  }
  const bits = typeof mask === 'string' ? Number.parseInt(mask, 8) : mask;
  validateUint32(bits, 'mask');
  return binding.setUmask(bits);
}

export function kill(pid, signal) {
  const isPid = (typeof pid === 'number' || typeof pid === 'string') && Number(pid) === (pid | 0);
  if (!isPid) throw invalidArgType('pid', 'number', pid);
  const number = Number.isInteger(signal) ? signal : binding.signalNumber(String(signal || 'SIGTERM'));
  if (number === undefined) throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  const errno = process._kill(pid, number);
  if (errno) throw systemError(errno, 'kill');
  return true;
}

function processorTime(ofThread, earlier) {
  const [user, system] = binding.usageCounters(ofThread);
  if (!earlier) return { user, system };
  validateObject(earlier, 'prevValue');
  for (const field of ['user', 'system']) {
    const value = earlier[field];
    validateNumber(value, `prevValue.${field}`);
    if (!(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) {
      throw invalidArgValue(`prevValue.${field}`, value, 'is invalid', RangeError);
    }
  }
  return { user: user - earlier.user, system: system - earlier.system };
}

export const cpuUsage = (earlier) => processorTime(false, earlier);
export const threadCpuUsage = (earlier) => processorTime(true, earlier);

export function resourceUsage() {
  return Object.fromEntries(binding.usageCounters(false).map((count, index) => [USAGE_NAMES[index], count]));
}

function callRefable(target, name) {
  const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
  if (typeof method === 'function') method.call(target);
}

export const ref = (target) => callRefable(target, 'ref');
export const unref = (target) => callRefable(target, 'unref');

export function loadEnvFile(path = '.env') {
  const text = requireBuiltin('fs').readFileSync(path, 'utf8');
  for (const [name, value] of Object.entries(requireBuiltin('util').parseEnv(text)))
    process.env[name] ??= value;
}

export function _rawDebug(...args) {
  binding.writeStdio(2, `${load('util/format.js').format(...args)}\n`);
}

export const openStdin = () => process.stdin.resume();

export function execve(path, args = [], env = process.env) {
  binding.refuseInWorker('Calling process.execve');
  validateString(path, 'execPath');
  validateArray(args, 'args');
  const isText = (value) => typeof value === 'string' && !value.includes('\0');
  for (const [index, arg] of args.entries()) {
    if (!isText(arg)) throw invalidArgValue(`args[${index}]`, arg, 'must be a string without null bytes');
  }
  validateObject(env, 'env');
  const variables = Object.entries(env);
  if (!variables.flat().every(isText)) {
    throw invalidArgValue('env', env, 'must be an object with string keys and values without null bytes');
  }
  throw systemError(binding.replaceProgram(path, args, variables), 'execve');
}

function legacyBinding(name) {
  load('util/deprecate.js').warnPending(
    'process.binding() is deprecated. Please use public APIs instead.',
    'DEP0111',
  );
  return load('internal/insides/bindings.js').getBinding(`${name}`);
}

export { legacyBinding as binding };
