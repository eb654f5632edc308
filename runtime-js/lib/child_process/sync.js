// `spawnSync`, `execSync` and `execFileSync`

import { runToEnd } from 'native:child_process';
import { Buffer } from '../buffer/buffer.js';
import { invalidArgType } from '../internal/errors.js';
import { spawnError } from './errors.js';
import { execFileArguments, launchOptions, limitsOf, MAX_BUFFER, shellOptions } from './options.js';
import { relayTarget, slotsOf } from './stdio.js';

function inputBytes(input, number, encoding) {
  if (input === undefined || ArrayBuffer.isView(input)) return input;
  if (typeof input === 'string') return Buffer.from(input, encoding);
  throw invalidArgType(`options.stdio[${number}]`, ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/** `process.binding('spawn_sync')`. Tools such as `nyc` wrap its `spawn`, to change each child's environment. */
export const launcher = { spawn: (options) => runToEnd(options, options.inputs, options.limits) };

export function spawnSync(file, args, given) {
  const options = launchOptions(file, args, given, { maxBuffer: MAX_BUFFER });
  const limits = limitsOf(options);
  const encoding = options.encoding === 'buffer' ? undefined : options.encoding;
  const slots = slotsOf(options.stdio, true);
  if (options.input) slots[0] = { source: 'pipe', input: options.input };
  const inputs = slots.map((slot, number) => inputBytes(slot.input, number, encoding));
  options.stdio = slots.map((slot) => slot.source);

  const outcome = { __proto__: null, ...launcher.spawn(Object.assign(options, { inputs, limits })) };
  const present = (bytes, number) => {
    const { source } = slots[number];
    if (bytes && source !== 'pipe') relayTarget(source).write(bytes);
    return bytes && source === 'pipe' ? (encoding ? bytes.toString(encoding) : bytes) : null;
  };
  const output = outcome.output?.map(present) ?? null;
  const [status, signal] = outcome.exit ?? [null, null];
  const failure = outcome.errno < 0 ? { error: spawnError(outcome.errno, 'spawnSync', options) } : undefined;
  return {
    ...failure,
    status,
    signal,
    output,
    pid: outcome.pid ?? 0,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

function outputOf(file, args, options, command) {
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length > 0) process.stderr.write(result.stderr);
  const hasError = Object.hasOwn(result, 'error');
  if (!hasError && result.status === 0) return result.stdout;
  const details = result.stderr?.length > 0 ? `\n${result.stderr}` : '';
  throw Object.assign(hasError ? result.error : new Error(`Command failed: ${command}${details}`), result);
}

export function execFileSync(file, ...rest) {
  const { args, options } = execFileArguments(...rest);
  const copy = { __proto__: null, ...options };
  return outputOf(file, args, copy, [String(copy.argv0 || file), ...args].join(' '));
}

export const execSync = (command, options) => outputOf(command, [], shellOptions(command, options), command);
