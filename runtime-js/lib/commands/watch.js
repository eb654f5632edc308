// `coil --watch`: runs the program in a child process, and starts it again when its files change.

import { runtimeOptions } from 'native:options';
import childProcess from '../child_process/index.js';
import fs from '../fs/index.js';
import os from '../os/index.js';
import path from '../path/index.js';
import util from '../util/index.js';

/** An editor's save is often several changes. */
const SETTLE_MS = 200;
const CLEAR_TERMINAL = '\x1bc';

const say = (color, text) => console.log(util.styleText(color, text));

function flagsForChild() {
  const words = process.execArgv;
  return words.filter((word, index) => !word.startsWith('--watch') && words[index - 1] !== '--watch-path');
}

/** Watches files through their folders, so that it outlasts a save that replaces the file. */
class FileSet {
  #namesByFolder = new Map();
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  add(file) {
    const folder = path.dirname(file);
    if (!this.#namesByFolder.has(folder)) {
      if (!fs.existsSync(folder)) return;
      const names = new Set();
      fs.watch(folder, (_event, name) => names.has(name) && this.#onChange());
      this.#namesByFolder.set(folder, names);
    }
    this.#namesByFolder.get(folder).add(path.basename(file));
  }
}

/** Returns the flag with which a child lists the modules that it loads, in a file that is followed. */
function followLoadedModules(files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'coil-watch-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  const list = path.join(folder, 'modules');
  const descriptor = fs.openSync(list, 'w+');
  let unfinished = Buffer.alloc(0);
  fs.watch(list, () => {
    const bytes = Buffer.concat([unfinished, fs.readFileSync(descriptor)]);
    const end = bytes.lastIndexOf(0) + 1;
    unfinished = bytes.subarray(end);
    for (const file of bytes.toString('utf8', 0, end).split('\0')) if (file !== '') files.add(file);
  });
  return `--watch-report=${list}`;
}

class Supervisor {
  #child = null;
  #afterExit = null;
  #timer;
  #title;
  words = flagsForChild();

  constructor(args) {
    this.args = args;
    this.#title = util.inspect([path.relative('', args[0]), ...args.slice(1)].join(' '));
  }

  start() {
    this.#child = childProcess.spawn(process.execPath, [...this.words, ...this.args], { stdio: 'inherit' });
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
    this.#timer = setTimeout(() => this.stop('SIGTERM', restart), SETTLE_MS);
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
    supervisor.words.push(followLoadedModules(files));
  }
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => supervisor.stop(signal, () => process.exit(0)));
  supervisor.start();
}
