// `FileHandle`

import * as native from 'native:fs';
import { load, requireBuiltin } from 'native:loader';
import EventEmitter from '../../events/index.js';
import { abortError, codedError, invalidArgType, invalidState } from '../../internal/errors.js';
import { kCheckTransfer, kDeserialize, kTransfer } from '../../internal/transfer.js';
import { validateBoolean, validateObject } from '../../internal/validators.js';
import { optionsOf } from '../arguments.js';
import { fileClosed } from '../errors.js';
import { settle } from '../steps.js';
import { checkBuffers, readRequest, writeRequest } from '../transfer.js';

const CLOSED = -1;

/** `hold(handle)` delays a handle's closing until the function that it returns is called. */
let hold;

/** Closes the descriptor of a handle that the program lost. */
const abandoned = new FinalizationRegistry((fd) => load('fs/promises/abandoned.js').closeAbandoned(fd));

export class FileHandle extends EventEmitter {
  #fd;
  #hasMoved = false;
  #users = 0;
  #closing = null;
  #onUnused = null;
  #hasWebStream = false;

  constructor(fd) {
    super();
    this.#fd = fd;
    abandoned.register(this, fd, this);
    // Programs pass it on with no receiver.
    this.close = () => this.#close();
  }

  static {
    hold = (handle) => {
      handle.#users++;
      return () => {
        if (--handle.#users === 0) handle.#onUnused?.();
      };
    };
  }

  get fd() {
    return this.#fd;
  }

  static async #use(handle, syscall, operation) {
    if (!(#fd in Object(handle)))
      throw codedError(Error, 'ERR_INTERNAL_ASSERTION', 'handle must be an instance of FileHandle');
    if (handle.#fd === CLOSED)
      throw fileClosed(syscall, handle.#hasMoved ? 'The FileHandle has been transferred' : undefined);
    const release = hold(handle);
    try {
      return await operation(handle.#fd);
    } finally {
      release();
    }
  }

  #close() {
    if (this.#closing) return this.#closing;
    if (this.#fd === CLOSED) return Promise.resolve();
    this.#closing = new Promise((resolve) => {
      this.#onUnused = () => {
        this.#onUnused = null;
        abandoned.unregister(this);
        resolve(native.closePromise(this.#fd));
        this.#fd = CLOSED;
      };
    }).finally(() => {
      this.#closing = null;
    });
    if (this.#users === 0) this.#onUnused();
    this.emit('close');
    return this.#closing;
  }

  chmod(mode) {
    return FileHandle.#use(this, 'fchmod', (fd) => native.fchmodPromise(fd, mode));
  }

  chown(uid, gid) {
    return FileHandle.#use(this, 'fchown', (fd) => native.fchownPromise(fd, uid, gid));
  }

  datasync() {
    return FileHandle.#use(this, 'fdatasync', native.fdatasyncPromise);
  }

  sync() {
    return FileHandle.#use(this, 'fsync', native.fsyncPromise);
  }

  stat(options) {
    return FileHandle.#use(this, 'fstat', (fd) => native.fstatPromise(fd, options));
  }

  truncate(length) {
    return FileHandle.#use(this, 'ftruncate', (fd) => native.ftruncatePromise(fd, length));
  }

  utimes(atime, mtime) {
    return FileHandle.#use(this, 'futimes', (fd) => native.futimesPromise(fd, atime, mtime));
  }

  read(target, start, count, at) {
    return FileHandle.#use(this, 'read', async (fd) => {
      const { buffer, position, offset, length } = handleReadRequest(target, start, count, at);
      const bytesRead = length === 0 ? 0 : await native.readPromise(fd, buffer, position, offset, length);
      return { __proto__: null, bytesRead, buffer };
    });
  }

  readv(buffers, position) {
    return FileHandle.#use(this, 'readv', async (fd) => {
      checkBuffers(buffers);
      return { __proto__: null, bytesRead: await native.readPromise(fd, buffers, position), buffers };
    });
  }

  write(data, second, third, fourth) {
    return FileHandle.#use(this, 'write', async (fd) => {
      const { buffer, position, offset, length } = writeRequest(data, second, third, fourth);
      return {
        __proto__: null,
        bytesWritten: await native.writePromise(fd, buffer, position, offset, length),
        buffer: data,
      };
    });
  }

  writev(buffers, position) {
    return FileHandle.#use(this, 'writev', async (fd) => {
      checkBuffers(buffers);
      return { __proto__: null, bytesWritten: await native.writePromise(fd, buffers, position), buffers };
    });
  }

  readFile(options) {
    return FileHandle.#use(this, 'readFile', (fd) => native.readFilePromise(fd, options));
  }

  writeFile(data, options) {
    return FileHandle.#use(this, 'writeFile', (fd) => writeChunks(fd, ...checkedWrite(data, options)));
  }

  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  createReadStream(options) {
    return new (load('fs/read-stream.js').ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options) {
    return new (load('fs/write-stream.js').WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options) {
    return requireBuiltin('readline').createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    });
  }

  readableWebStream(options = {}) {
    if (this.#fd === CLOSED) throw invalidState('The FileHandle is closed');
    if (this.#closing) throw invalidState('The FileHandle is closing');
    if (this.#hasWebStream) throw invalidState('The FileHandle is locked');
    validateObject(options, 'options');
    const { type = 'bytes', autoClose = false } = options;
    validateBoolean(autoClose, 'options.autoClose');
    if (type !== 'bytes') {
      const message = 'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.';
      process.emitWarning(message, 'ExperimentalWarning');
    }
    this.#hasWebStream = true;
    return load('fs/promises/web-stream.js').webStreamOf(this, hold(this), autoClose);
  }

  async [Symbol.asyncDispose]() {
    await this.close();
  }

  [kCheckTransfer]() {
    if (this.#users === 0 && this.#fd !== CLOSED) return;
    const { DOMException } = load('internal/dom-exception.js');
    throw new DOMException('Cannot transfer FileHandle while in use', 'DataCloneError');
  }

  [kTransfer]() {
    const data = this.#fd;
    load('native:worker_threads').disownDescriptor(data);
    abandoned.unregister(this);
    this.#hasMoved = true;
    this.#fd = CLOSED;
    return { data, deserializeInfo: 'fs/promises/file-handle.js:FileHandle' };
  }

  static [kDeserialize](fd) {
    return new FileHandle(fd);
  }
}

/** Unlike `fs.read`, a handle takes a missing or null length for all the room that there is. */
function handleReadRequest(target, start, count, at) {
  let given = { buffer: target, offset: start, length: count, position: at };
  if (!ArrayBuffer.isView(target)) {
    if (target !== undefined && target !== null) validateObject(target, 'options');
    given = target ?? {};
  } else if (typeof start === 'object' && start !== null) {
    given = { ...start, buffer: target };
  }
  const { buffer, offset, length, position } = given;
  return readRequest([{ buffer, offset, length: length ?? undefined, position }]);
}

export const open = async (path, flags, mode) => new FileHandle(await native.openPromise(path, flags, mode));

/** The `fs` functions that a stream calls, made of a handle's methods. Closing either one closes the other. */
export function lendToStream(handle, stream) {
  const release = hold(handle);
  handle.once('close', () => stream.close());
  const counted = (promise, key, data, callback) =>
    settle(promise, (error, result) => callback(error, result?.[key] ?? 0, data));
  return {
    read: (_fd, buffer, offset, length, position, callback) =>
      counted(handle.read(buffer, offset, length, position), 'bytesRead', buffer, callback),
    write: (_fd, buffer, offset, length, position, callback) =>
      counted(handle.write(buffer, offset, length, position), 'bytesWritten', buffer, callback),
    writev: (_fd, buffers, position, callback) =>
      counted(handle.writev(buffers, position), 'bytesWritten', buffers, callback),
    fsync: (_fd, callback) => settle(handle.sync(), callback),
    close(_fd, callback) {
      release();
      settle(handle.close(), callback);
    },
  };
}

function checkedWrite(data, given) {
  const options = optionsOf(given);
  const isWhole = typeof data === 'string' || ArrayBuffer.isView(data);
  if (!isWhole && !data?.[Symbol.iterator] && !data?.[Symbol.asyncIterator]) {
    throw invalidArgType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  validateBoolean(options.flush ?? false, 'options.flush');
  if (options.signal?.aborted) throw abortError(options.signal);
  return [isWhole ? [data] : data, options];
}

async function writeChunks(fd, chunks, { encoding, signal, flush }) {
  for await (const chunk of chunks) await native.writeFilePromise(fd, chunk, { encoding, signal });
  if (signal?.aborted) throw abortError(signal);
  if (flush) await native.fsyncPromise(fd);
}

/** `writeFile` and `appendFile` for a handle, for data that comes in chunks, or with a flush. */
export async function writeThroughHandle(path, data, given, defaultFlag) {
  if (path instanceof FileHandle) return path.writeFile(data, given);
  const [chunks, options] = checkedWrite(data, given);
  const handle = await open(path, options.flag || defaultFlag, options.mode);
  try {
    await writeChunks(handle.fd, chunks, options);
  } finally {
    await handle.close();
  }
}
