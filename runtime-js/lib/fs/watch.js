// `fs.watch`

import { lstatSync, PathWatch, readdirSync } from 'native:fs';
import { load, requireBuiltin } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import EventEmitter from '../events/index.js';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { kOwner } from '../internal/owner.js';
import { validateBoolean } from '../internal/validators.js';
import { optionsOf, pathText } from './arguments.js';

/** One test for `options.ignore`: a glob, a RegExp, a function, or an array of them. */
function ignoreTest(ignore, name = 'options.ignore') {
  if (Array.isArray(ignore) && !name.endsWith(']')) {
    const tests = ignore.map((each, index) => ignoreTest(each, `${name}[${index}]`));
    return (file) => tests.some((test) => test(file));
  }
  if (typeof ignore === 'function') return ignore;
  if (ignore instanceof RegExp) return (file) => file.search(ignore) >= 0;
  if (typeof ignore !== 'string') throw invalidArgType(name, ['string', 'RegExp', 'Function'], ignore);
  if (ignore === '') throw invalidArgValue(name, ignore, 'must be a non-empty string');
  const { compileGlob, matchesCompiled } = load('path/glob.js');
  const pattern = compileGlob(ignore);
  // A pattern with no slash is for the last name alone.
  return (file) => matchesCompiled(ignore.includes('/') ? file : file.split('/').at(-1), pattern);
}

class FSWatcher extends EventEmitter {
  /** By the watched folder's path from the root, which is `''`. Empty once closed. */
  #watches = new Map();
  #root;
  #encoding;
  #isIgnored;
  #isReferenced;

  constructor(path, { persistent = true, recursive, encoding, ignore, throwIfNoEntry }) {
    super();
    if (recursive !== undefined && recursive !== null) validateBoolean(recursive, 'options.recursive');
    this.#root = pathText(path, 'filename');
    this.#encoding = encoding;
    this.#isIgnored = ignore === undefined || ignore === null ? () => false : ignoreTest(ignore);
    this.#isReferenced = Boolean(persistent);
    try {
      if (recursive) {
        this.#root = requireBuiltin('path').resolve(this.#root);
        this.#watchTree('', false);
      } else {
        this.#watch('', path, encoding, (type, name) => this.#report(type, name));
      }
    } catch (error) {
      this.#closeWithin('');
      if (throwIfNoEntry === false && error.code === 'ENOENT') return;
      if (error.syscall === 'watch') error.filename = error.path;
      throw error;
    }
  }

  #watch(folder, path, encoding, listener) {
    const watch = new PathWatch(path, encoding, listener);
    watch[kOwner] = this;
    watch.setRef(this.#isReferenced);
    this.#watches.set(folder, watch);
  }

  #report(type, name) {
    if (this.#watches.size > 0 && !this.#isIgnored(String(name))) this.emit('change', type, name);
  }

  #reportInTree(type, file) {
    if (!this.#encoding) return this.#report(type, file);
    this.#report(
      type,
      this.#encoding === 'buffer' ? Buffer.from(file) : Buffer.from(file).toString(this.#encoding),
    );
  }

  /** What is in a new folder may have come before its watch did, so it is reported from the listing. */
  #watchTree(folder, isNew) {
    const path = folder === '' ? this.#root : `${this.#root}/${folder}`;
    const inside = (name) => (folder === '' ? name : `${folder}/${name}`);
    this.#watch(folder, path, 'utf8', (type, name, isInside) => {
      if (isInside || folder === '') this.#reportInTree(type, isInside ? inside(name) : name);
      if (isInside && type === 'rename') this.#follow(inside(name), true);
    });
    if (!lstatSync(`${path}/`, { throwIfNoEntry: false })) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (isNew) process.nextTick(() => this.#reportInTree('rename', inside(entry.name)));
      if (entry.isDirectory()) this.#follow(inside(entry.name), isNew);
    }
  }

  /** Brings the watches at and under `file` in line with what is there now. */
  #follow(file, isNew) {
    if (this.#watches.size === 0 || this.#isIgnored(file)) return;
    if (this.#watches.has(file)) this.#closeWithin(file);
    try {
      if (lstatSync(`${this.#root}/${file}`).isDirectory()) this.#watchTree(file, isNew);
    } catch (error) {
      if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR')
        process.nextTick(() => this.emit('error', error));
    }
  }

  #closeWithin(top) {
    for (const [folder, watch] of this.#watches) {
      if (top !== '' && folder !== top && !folder.startsWith(`${top}/`)) continue;
      watch.close();
      this.#watches.delete(folder);
    }
  }

  #setRef(isReferenced) {
    this.#isReferenced = isReferenced;
    for (const watch of this.#watches.values()) watch.setRef(isReferenced);
    return this;
  }

  close() {
    if (this.#watches.size === 0) return;
    this.#closeWithin('');
    process.nextTick(() => this.emit('close'));
  }

  ref() {
    return this.#setRef(true);
  }

  unref() {
    return this.#setRef(false);
  }
}

export function watch(filename, given, listener = typeof given === 'function' ? given : undefined) {
  const options = optionsOf(given);
  const watcher = new FSWatcher(filename, options);
  if (listener) watcher.on('change', listener);
  if (options.signal) {
    const subscription = load('events/helpers.js').addAbortListener(options.signal, () => watcher.close());
    watcher.once('close', () => subscription[Symbol.dispose]());
  }
  return watcher;
}
