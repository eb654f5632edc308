// `coil --watch`: runs the program in a child process, and starts it again when its files change.

import { flagsWithout, runtimeOptions } from 'native:options';
import childProcess from '../child_process/index.js';
import fs from '../fs/index.js';
import { codedError } from '../internal/errors.js';
import os from '../os/index.js';
import path from '../path/index.js';
import util from '../util/index.js';
import { FileSet, ModuleList, SETTLE_MS } from './watched-files.js';

const CLEAR_TERMINAL = '\x1bc';

const say = (color, text) => console.log(util.styleText(color, text));

function killSignal() {
  const given = runtimeOptions.process.watchKillSignal ?? 'SIGTERM';
  if (!Object.hasOwn(os.constants.signals, given.toUpperCase()))
    throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${given}`);
  return given.toUpperCase();
}

class Supervisor {
  #child = null;
  #afterExit = null;
  #timer;
  #title;
  #killSignal = killSignal();
  words = flagsWithout(['--watch']);

  constructor(args) {
    this.args = args;
    this.#title = util.inspect([path.relative('', args[0]), ...args.slice(1)].join(' '));
    // To a parent that forked this process, it stands for the program.
    process.on('message', (message, handle) => this.#child?.connected && this.#child.send(message, handle));
  }

  start() {
    const stdio = ['inherit', 'inherit', 'inherit', ...(process.connected ? ['ipc'] : [])];
    this.#child = childProcess.spawn(process.execPath, [...this.words, ...this.args], { stdio });
    this.#child.on('message', (message, handle) => process.connected && process.send(message, handle));
    this.#child.on('exit', (code) => {
      const next = this.#afterExit;
      this.#child = null;
      this.#afterExit = null;
      if (next) return next();
      const [color, verb] = code === 0 ? ['blue', 'Completed'] : ['red', 'Failed'];
      say(color, `${verb} running ${this.#title}. Waiting for file changes before restarting...`);
    });
  }

  /** Ends the child if it runs, and then calls `next`. */
  stop(signal, next) {
    clearTimeout(this.#timer);
    if (!this.#child) return next();
    this.#afterExit = next;
    this.#child.kill(signal);
  }

  onChange = () => {
    if (this.#afterExit) return;
    const restart = () => {
      if (process.stdout.isTTY && !runtimeOptions.process.watchPreserveOutput)
        process.stdout.write(CLEAR_TERMINAL);
      say('green', `Restarting ${this.#title}`);
      this.start();
    };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.stop(this.#killSignal, restart), SETTLE_MS);
  };
}

export function watch(args) {
  if (args.length === 0) {
    console.error('coil: --watch requires specifying a file');
    process.exitCode = 9;
    return;
  }
  const supervisor = new Supervisor(args);
  const files = new FileSet(supervisor.onChange);
  const paths = runtimeOptions.process.watchPaths;
  for (const given of paths) {
    if (fs.statSync(given).isDirectory()) fs.watch(given, { recursive: true }, supervisor.onChange);
    else files.add(path.resolve(given));
  }
  if (paths.length === 0) {
    files.add(path.resolve(args[0]));
    for (const flag of flagsWithout([]).filter((flag) => flag.startsWith('--env-file')))
      files.add(path.resolve(flag.slice(flag.indexOf('=') + 1)));
    supervisor.words.push(new ModuleList((file) => files.add(file)).flag);
  }
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => supervisor.stop(signal, () => process.exit(0)));
  supervisor.start();
}
