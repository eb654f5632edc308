// `spawn` and `fork`

import { hasExecutable } from 'native:child_process';
import { pathText } from 'native:fs';
import { load } from 'native:loader';
import { abortError, codedError, invalidArgType, invalidState } from '../internal/errors.js';
import { validateAbortSignal } from '../internal/validators.js';
import { ChildProcess } from './child-process.js';
import { copyOptions, isAbsent, launchOptions, limitsOf, refuseNullBytes } from './options.js';
import { expandStdio } from './stdio.js';

const EVAL_FLAG = /^(-e|-p|-pe|--eval|--print)(=|$)/;

export function spawn(file, args, given) {
  const options = launchOptions(file, args, given);
  const { signal } = options;
  const { timeout, killSignal } = limitsOf({ timeout: options.timeout, killSignal: options.killSignal });
  validateAbortSignal(signal);
  const child = new ChildProcess();
  child.spawn(options);
  if (child.pid === undefined) return child;

  if (timeout > 0) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  const abort = () => child.kill(killSignal) && child.emit('error', abortError(signal));
  if (signal?.aborted) {
    process.nextTick(abort);
  } else if (signal) {
    const subscription = load('events/helpers.js').addAbortListener(signal, abort);
    child.once('exit', () => subscription[Symbol.dispose]());
  }
  return child;
}

/** Our own flags, less the code of `-e`, which would make the child run it and fork again. */
function inheritedFlags() {
  const flags = process.execArgv;
  const takesNext = (flag) => EVAL_FLAG.exec(flag ?? '')?.[2] === '';
  return flags.filter((flag, index) => !EVAL_FLAG.test(flag) && !takesNext(flags[index - 1]));
}

export function fork(modulePath, second, third) {
  const script = pathText(modulePath, 'modulePath');
  if (!isAbsent(second) && typeof second !== 'object') throw invalidArgType('args', 'Array', second);
  const [args, given] = isAbsent(second) || Array.isArray(second) ? [second ?? [], third] : [[], second];
  const options = copyOptions(given ?? undefined);
  const execPath = options.execPath || process.execPath;
  const flags =
    !options.execArgv || options.execArgv === process.execArgv ? inheritedFlags() : options.execArgv;
  if (!options.execPath && !hasExecutable)
    throw invalidState('fork needs an executable, and the host program has named none');
  refuseNullBytes(execPath, 'options.execPath');
  for (const [index, flag] of flags.entries()) refuseNullBytes(flag, `options.execArgv[${index}]`);

  if (!Array.isArray(options.stdio)) {
    const shorthand = typeof options.stdio === 'string' ? options.stdio : options.silent ? 'pipe' : 'inherit';
    options.stdio = [...expandStdio(shorthand), 'ipc'];
  } else if (!options.stdio.includes('ipc')) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw codedError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  options.shell = false;
  return spawn(execPath, [...flags, script, ...args], options);
}
