// `fs.watchFile`, which polls with `stat`.

import { checkReadable, stat } from 'native:fs';
import { AsyncResource } from '../async_hooks/resource.js';
import EventEmitter from '../events/index.js';
import { validateFunction, validateUint32 } from '../internal/validators.js';
import path from '../path/index.js';
import timers from '../timers/index.js';
import { pathText } from './arguments.js';
import { zeroStats } from './stats.js';

const COMPARED = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'];
const { setTimeout, clearTimeout } = timers;

/** By absolute path. All listeners of one file share a watcher. */
const watchers = new Map();

class StatWatcher extends EventEmitter {
  #file;
  #interval;
  #bigint;
  #timer;
  #resource = new AsyncResource('STATWATCHER', { requireManualDestroy: true });
  #isReferenced;
  #isStopped = false;
  /** The last stats that could be read, and the code of the failure since then. */
  #known;
  #failure;

  constructor(file, { interval = 5007, persistent = true, bigint = false }) {
    super();
    validateUint32(interval, 'interval');
    this.#file = file;
    this.#interval = interval;
    this.#bigint = Boolean(bigint);
    this.#isReferenced = Boolean(persistent);
    this.#poll();
  }

  #poll() {
    stat(this.#file, { bigint: this.#bigint }, (error, stats) => {
      if (this.#isStopped) return;
      this.#timer = setTimeout(() => this.#poll(), this.#interval);
      if (!this.#isReferenced) this.#timer.unref();
      const known = this.#known;
      const isChanged =
        error?.code !== this.#failure ||
        (stats && known && COMPARED.some((name) => stats[name] !== known[name]));
      this.#failure = error?.code;
      this.#known = stats ?? known;
      if (!isChanged) return;
      const versions = [stats, known].map((each) => each ?? zeroStats(this.#bigint));
      this.#resource.runInAsyncScope(this.emit, this, 'change', ...versions);
    });
  }

  stop() {
    if (this.#isStopped) return;
    this.#isStopped = true;
    clearTimeout(this.#timer);
    this.#resource.emitDestroy();
    if (watchers.get(this.#file) === this) watchers.delete(this.#file);
    process.nextTick(() => this.emit('stop'));
  }

  ref() {
    this.#isReferenced = true;
    this.#timer?.ref();
    return this;
  }

  unref() {
    this.#isReferenced = false;
    this.#timer?.unref();
    return this;
  }
}

export function watchFile(filename, options, listener) {
  const file = path.resolve(pathText(filename));
  const hasOptions = typeof options === 'object' && options !== null;
  const onChange = hasOptions ? listener : options;
  validateFunction(onChange, 'listener');
  checkReadable(file);
  if (!watchers.has(file)) watchers.set(file, new StatWatcher(file, hasOptions ? options : {}));
  return watchers.get(file).on('change', onChange);
}

export function unwatchFile(filename, listener) {
  const watcher = watchers.get(path.resolve(pathText(filename)));
  if (watcher === undefined) return;
  if (typeof listener === 'function') watcher.off('change', listener);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') === 0) watcher.stop();
}
