// `fs.Dir` and `opendir`

import * as native from 'native:fs';
import { codedError, invalidThis, missingArgs } from '../internal/errors.js';
import { validateFunction, validateUint32 } from '../internal/validators.js';
import { optionsOf, withoutUrl } from './arguments.js';
import { settle } from './steps.js';

const closed = () => codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');

export class Dir {
  #handle;
  #path;
  #bufferSize;
  /** Read ahead, with the next one last. */
  #entries = [];
  #isClosed = false;
  /** Asynchronous operations run one at a time, in the order of their calls. */
  #lastOperation = Promise.resolve();
  #operations = 0;

  constructor(handle, path, bufferSize) {
    if (handle === undefined || handle === null) throw missingArgs('handle');
    this.#handle = handle;
    this.#path = path;
    this.#bufferSize = bufferSize;
  }

  get path() {
    if (!(#path in this)) throw invalidThis('Dir');
    return this.#path;
  }

  #enqueue(operation, callback) {
    if (callback !== undefined) validateFunction(callback, 'callback');
    const run = async () => {
      try {
        if (this.#isClosed) throw closed();
        return await operation();
      } finally {
        this.#operations--;
      }
    };
    this.#operations++;
    const result = this.#lastOperation.then(run);
    this.#lastOperation = result.catch(() => {});
    return callback === undefined ? result : settle(result, callback);
  }

  #checkIdle() {
    if (this.#isClosed) throw closed();
    if (this.#operations === 0) return;
    const message = 'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
    throw codedError(Error, 'ERR_DIR_CONCURRENT_OPERATION', message);
  }

  read(callback) {
    if (callback !== undefined && this.#isClosed) throw closed();
    return this.#enqueue(async () => {
      if (this.#entries.length === 0) {
        this.#entries = (await native.readEntriesPromise(this.#handle, this.#bufferSize)).reverse();
      }
      return this.#entries.pop() ?? null;
    }, callback);
  }

  readSync() {
    this.#checkIdle();
    if (this.#entries.length === 0)
      this.#entries = native.readEntriesSync(this.#handle, this.#bufferSize).reverse();
    return this.#entries.pop() ?? null;
  }

  close(callback) {
    return this.#enqueue(() => {
      this.#isClosed = true;
      return native.closedirPromise(this.#handle);
    }, callback);
  }

  closeSync() {
    this.#checkIdle();
    this.#isClosed = true;
    native.closedirSync(this.#handle);
  }

  async *entries() {
    try {
      for (let entry = await this.read(); entry !== null; entry = await this.read()) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    if (!this.#isClosed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    await this.#lastOperation;
    if (!this.#isClosed) await this.close();
  }
}

/** Checks the options, and returns what makes a `Dir` of a handle. */
function wrapper(path, options) {
  const { bufferSize = 32 } = optionsOf(options);
  validateUint32(bufferSize, 'options.bufferSize', 1);
  return (handle) => new Dir(handle, withoutUrl(path), bufferSize);
}

export function opendir(path, options, callback = options) {
  validateFunction(callback, 'callback');
  const wrap = wrapper(path, options);
  native.opendir(path, options, (error, handle) => (error ? callback(error) : callback(null, wrap(handle))));
}

export const opendirSync = (path, options) => wrapper(path, options)(native.opendirSync(path, options));

export const opendirPromise = async (path, options) =>
  wrapper(path, options)(await native.opendirPromise(path, options));
