// What `--watch` follows, with or without `--test`: files, and the modules that a child process loads.

import fs from '../fs/index.js';
import os from '../os/index.js';
import path from '../path/index.js';

/** An editor's save is often several changes. */
export const SETTLE_MS = 200;

/** Watches files through their folders, so that it outlasts a save that replaces the file. */
export class FileSet {
  #folders = new Map();
  #onChange;

  /** @param {(file: string) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  #entry(folder) {
    if (!this.#folders.has(folder) && fs.existsSync(folder)) {
      const entry = { names: new Set(), isWhole: false };
      entry.watcher = fs.watch(folder, (event, name) => {
        if (entry.names.has(name) || (entry.isWhole && event === 'rename'))
          this.#onChange(path.join(folder, name ?? ''));
      });
      this.#folders.set(folder, entry);
    }
    return this.#folders.get(folder);
  }

  add(file) {
    this.#entry(path.dirname(file))?.names.add(path.basename(file));
  }

  /** Also tells of each file that appears in the folder, or leaves it. */
  addFolder(folder) {
    const entry = this.#entry(folder);
    if (entry) entry.isWhole = true;
  }

  close() {
    for (const { watcher } of this.#folders.values()) watcher.close();
    this.#folders.clear();
  }
}

/** A file in which child processes list the modules that they load. */
export class ModuleList {
  #folder = fs.mkdtempSync(path.join(os.tmpdir(), 'coil-watch-'));
  #file = path.join(this.#folder, 'modules');
  #descriptor = fs.openSync(this.#file, 'w+');
  #unfinished = Buffer.alloc(0);
  #watcher = fs.watch(this.#file, () => this.#read());
  #remove = () => fs.rmSync(this.#folder, { recursive: true, force: true });
  #onModule;

  /** What makes a child write to the list. */
  flag = `--watch-report=${this.#file}`;

  /** @param {(file: string) => void} onModule */
  constructor(onModule) {
    this.#onModule = onModule;
    process.on('exit', this.#remove);
  }

  #read() {
    const bytes = Buffer.concat([this.#unfinished, fs.readFileSync(this.#descriptor)]);
    const end = bytes.lastIndexOf(0) + 1;
    this.#unfinished = bytes.subarray(end);
    for (const file of bytes.toString('utf8', 0, end).split('\0')) if (file !== '') this.#onModule(file);
  }

  /** Reads what is left first. */
  close() {
    this.#read();
    this.#watcher.close();
    fs.closeSync(this.#descriptor);
    this.#remove();
    process.off('exit', this.#remove);
  }
}
