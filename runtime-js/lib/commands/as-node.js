// `coil --as-node COMMAND`: runs a command with a `node` that is Coil first on its PATH.

import { isTerminal } from 'native:tty';
import childProcess from '../child_process/index.js';
import fs from '../fs/index.js';
import os from '../os/index.js';
import path from '../path/index.js';

const INVALID_ARGUMENT = 9;
// A shell's exit codes.
const CANNOT_RUN = 126;
const NOT_FOUND = 127;
const SIGNALLED = 128;

/** What `execvp` searches when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';
/** A terminal sends these to the command too, and many programs take a second one as "stop at once". */
const KEYBOARD_SIGNALS = ['SIGINT', 'SIGQUIT'];
const OTHER_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];

function refuse(problem, code) {
  console.error(`coil: ${problem}`);
  process.exitCode = code;
}

/** A new folder that only this user can enter, so that nobody else can put a program on the PATH. */
function makeLinks() {
  const parent = path.resolve(os.tmpdir());
  if (parent.includes(path.delimiter)) throw new Error(`PATH cannot hold ${parent}, which has a colon`);
  const folder = fs.mkdtempSync(path.join(parent, 'coil-as-node-'));
  process.on('exit', () => removeLinks(folder));
  for (const name of ['node', 'nodejs']) fs.symlinkSync(process.execPath, path.join(folder, name));
  return folder;
}

const removeLinks = (folder) => fs.rmSync(folder, { recursive: true, force: true });

/** @param {(signal: string) => void} forward */
function catchSignals(forward) {
  const hasTerminal = [0, 1, 2].some((fd) => isTerminal(fd));
  for (const signal of KEYBOARD_SIGNALS) process.on(signal, () => hasTerminal || forward(signal));
  for (const signal of OTHER_SIGNALS) process.on(signal, () => forward(signal));
}

/** A shell stops its loop or script only if the program that it waits for dies of the interrupt. */
function endAs(signal) {
  process.exitCode = SIGNALLED + os.constants.signals[signal];
  if (signal !== 'SIGINT' && signal !== 'SIGTERM') return;
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

/** @param {string[]} words The command and its arguments. */
export function runAsNode([command, ...args]) {
  if (!command) return refuse('--as-node needs a command, such as npm test', INVALID_ARGUMENT);
  const stray = process.execArgv.find((word) => /^-(?!-as.node|-env.file)/.test(word));
  if (stray) {
    return refuse(`${stray} would not reach the command of --as-node. Use NODE_OPTIONS.`, INVALID_ARGUMENT);
  }
  let child;
  let links;
  // First, so that no signal can come between making the folder and being ready to remove it.
  catchSignals((signal) => child?.kill(signal));
  try {
    links = makeLinks();
  } catch (error) {
    return refuse(`--as-node cannot use the temporary folder: ${error.message}`, CANNOT_RUN);
  }
  const env = { ...process.env, PATH: `${links}${path.delimiter}${process.env.PATH || DEFAULT_PATH}` };
  const explain = ({ code }) =>
    code === 'ENOENT'
      ? refuse(`${command}: command not found`, NOT_FOUND)
      : refuse(`${command}: cannot be run (${code})`, CANNOT_RUN);
  try {
    child = childProcess.spawn(command, args, { stdio: 'inherit', env });
  } catch (error) {
    return explain(error);
  }
  child.on('error', explain).on('exit', (code, signal) => {
    removeLinks(links);
    if (signal) endAs(signal);
    else process.exitCode = code;
  });
}
