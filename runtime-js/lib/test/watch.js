// Watch mode: runs the test files, and then again each one that is new or whose modules have changed.

import { FileSet, ModuleList, SETTLE_MS } from '../commands/watched-files.js';
import { AbortController, AbortSignal } from '../events/abort.js';
import fs from '../fs/index.js';
import path from '../path/index.js';
import { runInChildren } from './children.js';
import { clearTimeout, setTimeout } from './clock.js';

/** The folders in which a new test file may appear. */
function* foldersUnder(folder) {
  let entries;
  try {
    entries = fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // It has just gone, or is not ours to read.
    return;
  }
  yield folder;
  for (const entry of entries) {
    if (entry.isDirectory() && entry.name !== 'node_modules' && !entry.name.startsWith('.'))
      yield* foldersUnder(path.join(folder, entry.name));
  }
}

class Watch {
  /** For each test file, itself and the modules that its last run loaded. */
  #modules = new Map();
  /** The test files that are to run, or whose run has not ended. */
  #due = new Set();
  #changed = new Set();
  #watched = new FileSet((file) => this.#onChange(file));
  #timer;
  #interruption;
  #wake;
  #findFiles;
  #settings;

  constructor(findFiles, settings) {
    this.#findFiles = findFiles;
    this.#settings = settings;
  }

  #onChange(file) {
    this.#changed.add(file);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (!this.#review()) return;
      this.#interruption?.abort();
      this.#wake?.();
    }, SETTLE_MS);
  }

  /** Looks for test files again, and says whether the changes have made any due. */
  #review() {
    for (const folder of foldersUnder(path.resolve(this.#settings.cwd))) this.#watched.addFolder(folder);
    const files = new Set(this.#findFiles());
    for (const gone of [...this.#modules.keys()].filter((name) => !files.has(name))) {
      this.#modules.delete(gone);
      this.#due.delete(gone);
    }
    const affected = [...files].filter((name) => !this.#modules.get(name)?.isDisjointFrom(this.#changed));
    this.#changed.clear();
    const sharesProcess = this.#settings.isolation === 'none' && affected.length > 0;
    for (const name of sharesProcess ? files : affected) {
      this.#due.add(name);
      this.#modules.set(name, new Set());
      this.#depend(name, path.resolve(this.#settings.cwd, name));
    }
    return affected.length > 0;
  }

  #depend(name, file) {
    this.#modules.get(name)?.add(file);
    this.#watched.add(file);
  }

  /** A change stops the files that are running, since one of them may never end. They stay due. */
  async #runDue(emit) {
    this.#interruption = new AbortController();
    const signal = AbortSignal.any([this.#interruption.signal, this.#settings.signal].filter(Boolean));
    const listModules = (name) => new ModuleList((file) => this.#depend(name, file));
    const settings = { ...this.#settings, signal, listModules, isInterrupted: () => signal.aborted };
    await runInChildren([...this.#due].sort(), settings, (type, data) => signal.aborted || emit(type, data));
    if (signal.aborted) return;
    this.#due.clear();
    emit('test:watch:drained');
  }

  async run(emit) {
    const { signal } = this.#settings;
    const onAbort = () => this.#wake?.();
    signal?.addEventListener('abort', onAbort);
    try {
      this.#review();
      while (!signal?.aborted) {
        await this.#runDue(emit);
        while (this.#due.size === 0 && !signal?.aborted) {
          await new Promise((resolve) => {
            this.#wake = resolve;
          });
        }
        if (!signal?.aborted) emit('test:watch:restarted');
      }
    } finally {
      signal?.removeEventListener('abort', onAbort);
      clearTimeout(this.#timer);
      this.#watched.close();
    }
  }
}

/** Resolves when the signal of the settings aborts. */
export const watchFiles = (findFiles, settings, emit) => new Watch(findFiles, settings).run(emit);
