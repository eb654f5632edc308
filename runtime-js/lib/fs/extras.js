// Small functions of `fs` that few programs call.

import * as native from 'native:fs';
import { load, requireBuiltin } from 'native:loader';
import { codedError } from '../internal/errors.js';
import { validateFunction, validateObject, validateString } from '../internal/validators.js';
import { pathText } from './arguments.js';

const EVERYTHING = { recursive: true, force: true };

export function exists(path, callback) {
  validateFunction(callback, 'cb');
  try {
    native.access(path, (error) => callback(!error));
  } catch {
    callback(false);
  }
}

/** The folder is removed from where it was made, whatever the working directory is by then. */
const fixed = (path) => requireBuiltin('path').resolve(String(path));

export function mkdtempDisposableSync(prefix, options) {
  const path = native.mkdtempSync(prefix, options);
  const folder = fixed(path);
  const remove = () => native.rmSync(folder, EVERYTHING);
  return { path, remove, [Symbol.dispose]: remove };
}

export async function mkdtempDisposable(prefix, options) {
  const cwd = process.cwd();
  const path = await native.mkdtempPromise(prefix, options);
  const folder = requireBuiltin('path').resolve(cwd, String(path));
  const remove = () => native.rmPromise(folder, EVERYTHING);
  return { __proto__: null, path, remove, [Symbol.asyncDispose]: remove };
}

export function openAsBlob(path, options = {}) {
  validateObject(options, 'options');
  const type = options.type || '';
  validateString(type, 'options.type');
  if (!native.existsSync(pathText(path)))
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'Unable to open file as blob');
  return Promise.resolve(load('fs/file-blob.js').blobOfFile(fixed(pathText(path)), type));
}

/** `fs[name]` with `flush: true`. It goes through `fs.fsync`, which a program may have wrapped. */
export function writeAndFlush(fs, name, path, data, options, callback) {
  const isOpen = typeof path === 'number';
  const flag = options.flag || (name.startsWith('append') ? 'a' : 'w');
  if (name.endsWith('Sync')) {
    const fd = isOpen ? path : fs.openSync(path, flag, options.mode);
    try {
      native[name](fd, data, options);
      return fs.fsyncSync(fd);
    } finally {
      if (!isOpen) fs.closeSync(fd);
    }
  }
  validateFunction(callback, 'cb');
  if (typeof data !== 'string') load('internal/validators.js').validateBuffer(data, 'data');
  const writeTo = (fd) => {
    const finish = (error) =>
      isOpen ? callback(error) : fs.close(fd, (closeError) => callback(error ?? closeError));
    native[name](fd, data, options, (error) => (error ? finish(error) : fs.fsync(fd, finish)));
  };
  if (isOpen) writeTo(path);
  else fs.open(path, flag, options.mode, (error, fd) => (error ? callback(error) : writeTo(fd)));
}
