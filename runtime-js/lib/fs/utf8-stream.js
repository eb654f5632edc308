// `fs.Utf8Stream`: a writer for logs, with less machinery than a `Writable`.

import { Buffer } from '../buffer/buffer.js';
import EventEmitter from '../events/index.js';
import { codedError, invalidArgType, invalidArgValue, invalidState } from '../internal/errors.js';
import * as check from '../internal/validators.js';
import path from '../path/index.js';
import fs from './index.js';

const MAX_WRITE = 16 * 1024;
const RETRY_DELAY_MS = 100;
const FS_CALLS = [
  'write',
  'writeSync',
  'fsync',
  'fsyncSync',
  'close',
  'open',
  'openSync',
  'mkdir',
  'mkdirSync',
];
const SWITCHES = { append: true, fsync: false, mkdir: false, sync: false };
const AMOUNTS = { minLength: 0, maxLength: 0, maxWrite: MAX_WRITE, periodicFlush: 0 };

const kSettings = Symbol('settings');
const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function readSettings(options) {
  check.validateObject(options, 'options');
  const { contentMode = 'utf8', mode, retryEAGAIN = () => true, fs: custom = {} } = options;
  check.validateOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']);
  check.validateFunction(retryEAGAIN, 'options.retryEAGAIN');
  check.validateObject(custom, 'options.fs');
  const settings = { contentMode, mode, retryEAGAIN, fs: {} };
  for (const name of FS_CALLS) {
    settings.fs[name] = custom[name] ?? fs[name];
    check.validateFunction(settings.fs[name], `options.fs.${name}`);
  }
  for (const name in SWITCHES) {
    settings[name] = options[name] ?? SWITCHES[name];
    check.validateBoolean(settings[name], `options.${name}`);
  }
  for (const name in AMOUNTS) {
    settings[name] = options[name] || AMOUNTS[name];
    check.validateUint32(settings[name], `options.${name}`);
  }
  if (settings.minLength >= settings.maxWrite) {
    throw invalidArgValue(
      'minLength',
      settings.minLength,
      `should be smaller than maxWrite (${settings.maxWrite})`,
      RangeError,
    );
  }
  return settings;
}

export class Utf8Stream extends EventEmitter {
  #fd = -1;
  #file = null;
  /** What waits, as lists of chunks of at most `maxWrite` each. */
  #batches = [];
  #lastBatchLength = 0;
  /** The rest of the batch that is going out. */
  #outgoing = null;
  #length = 0;
  /** Opening, writing or waiting to retry. */
  #isBusy = false;
  #isDrainDue = false;
  #mustReopen = false;
  #isEnding = false;
  #isDestroyed = false;
  /** The callbacks of the flushes that wait. */
  #flushes = [];
  #flushTimer;

  constructor(options = {}) {
    super();
    this[kSettings] = readSettings(options);
    const target = options.fd ?? options.dest;
    if (typeof target === 'number') {
      this.#fd = target;
      process.nextTick(() => this.emit('ready'));
    } else if (typeof target === 'string') {
      this.#file = target;
      this.#open();
    } else {
      throw invalidArgType('fd', ['number', 'string'], target);
    }
    if (this.periodicFlush > 0)
      this.#flushTimer = setInterval(() => this.flush(), this.periodicFlush).unref();
  }

  get fd() {
    return this.#fd;
  }

  get file() {
    return this.#file;
  }

  get writing() {
    return this.#isBusy;
  }

  #checkAlive() {
    if (this.#isDestroyed) throw invalidState('Utf8Stream is destroyed');
  }

  /** Calls `fs[name]` in the stream's own way. A blocking call throws instead of calling back. */
  #call(name, args, callback) {
    const calls = this[kSettings].fs;
    if (this.sync) callback(null, calls[`${name}Sync`](...args));
    else calls[name](...args, callback);
  }

  #open() {
    const onOpened = (error, fd) => {
      this.#isBusy = false;
      if (error) return this.emit('error', error);
      const isReopened = this.#fd >= 0;
      if (isReopened) this[kSettings].fs.close(this.#fd, (failure) => failure && this.emit('error', failure));
      this.#fd = fd;
      if (this.sync) process.nextTick(() => this.emit('ready'));
      else this.emit('ready');
      if (!this.#isBusy) this.#proceed(isReopened);
    };
    const open = (error) => {
      if (error) return onOpened(error);
      this.#call('open', [this.#file, this.append ? 'a' : 'w', this.mode], onOpened);
    };
    this.#mustReopen = false;
    this.#isBusy = !this.sync;
    if (this.mkdir) this.#call('mkdir', [path.dirname(this.#file), { recursive: true }], open);
    else open();
  }

  write(data) {
    this.#checkAlive();
    if (this.contentMode === 'utf8') check.validateString(data, 'data');
    else if (!Buffer.isBuffer(data)) throw invalidArgType('data', 'Buffer', data);
    const { maxLength, maxWrite, minLength } = this[kSettings];
    const size = Buffer.byteLength(data);
    if (maxLength > 0 && this.#length + size > maxLength) {
      this.emit('drop', data);
    } else {
      if (this.#batches.length === 0 || this.#lastBatchLength + size > maxWrite) {
        this.#batches.push([]);
        this.#lastBatchLength = 0;
      }
      this.#batches.at(-1).push(data);
      this.#lastBatchLength += size;
      this.#length += size;
      if (!this.#isBusy && this.#length >= minLength) this.#writeNext();
    }
    return this.#length < Math.max(minLength, MAX_WRITE);
  }

  #takeBatch() {
    const chunks = this.#batches.shift() ?? [];
    return this.contentMode === 'utf8' ? Buffer.from(chunks.join('')) : Buffer.concat(chunks);
  }

  #mayRetry(error, size) {
    const isPassing = error.code === 'EAGAIN' || error.code === 'EBUSY';
    return isPassing && this[kSettings].retryEAGAIN(error, size, this.#length - size);
  }

  /** Counts `written` bytes of `bytes` as gone, and returns the others, or `null`. */
  #advance(bytes, written = bytes.length) {
    this.#length = Math.max(0, this.#length - written);
    return written < bytes.length ? bytes.subarray(written) : null;
  }

  #writeNext() {
    this.#isBusy = true;
    this.#outgoing ??= this.#takeBatch();
    if (!this.sync)
      return this[kSettings].fs.write(this.#fd, this.#outgoing, (error, count) =>
        this.#onWritten(error, count),
      );
    let count;
    try {
      count = this[kSettings].fs.writeSync(this.#fd, this.#outgoing);
    } catch (error) {
      return this.#onWritten(error);
    }
    this.#onWritten(null, count);
  }

  #onWritten(error, count) {
    if (error && this.#mayRetry(error, this.#outgoing.length))
      return void setTimeout(() => this.#writeNext(), RETRY_DELAY_MS);
    if (error) {
      this.#isBusy = false;
      return void this.emit('error', error);
    }
    this.emit('write', count);
    this.#outgoing = this.#advance(this.#outgoing, count);
    if (this.#outgoing !== null) return this.#writeNext();
    if (this.fsync) this[kSettings].fs.fsyncSync(this.#fd);
    this.#isBusy = false;
    this.#proceed(true);
  }

  /** Chooses what an idle stream does next. */
  #proceed(owesDrain) {
    if (this.#isDestroyed) return this.#close();
    if (this.#mustReopen) return this.#open();
    const mustEmpty = this.#isEnding || this.#flushes.length > 0;
    if (this.#length > (mustEmpty ? 0 : this.minLength)) return this.#writeNext();
    this.#finishFlushes();
    if (this.#isEnding) return this.destroy();
    if (!owesDrain || this.#isDrainDue) return;
    // Whoever made a blocking write has had no chance to listen yet.
    this.#isDrainDue = true;
    process.nextTick(() => {
      this.#isDrainDue = false;
      this.emit('drain');
    });
  }

  #finishFlushes() {
    const callbacks = this.#flushes.splice(0);
    const report = (error) => {
      for (const callback of callbacks) callback?.(error ?? undefined);
    };
    if (callbacks.some(Boolean) && !this.fsync && !this.#isDestroyed)
      this[kSettings].fs.fsync(this.#fd, report);
    else process.nextTick(report);
  }

  flush(callback) {
    if (callback !== undefined) check.validateFunction(callback, 'cb');
    if (this.#isDestroyed && callback) return callback(invalidState('Utf8Stream is destroyed'));
    this.#checkAlive();
    if (this.minLength === 0) return callback?.();
    this.#flushes.push(callback);
    if (!this.#isBusy) this.#proceed(true);
  }

  flushSync() {
    this.#checkAlive();
    if (this.#fd < 0) throw invalidState('Invalid file descriptor');
    const calls = this[kSettings].fs;
    while (this.#batches.length > 0 || (!this.#isBusy && this.#outgoing !== null)) {
      let bytes = this.#isBusy ? null : this.#outgoing;
      if (bytes === null) bytes = this.#takeBatch();
      else this.#outgoing = null;
      while (bytes !== null) {
        try {
          bytes = this.#advance(bytes, calls.writeSync(this.#fd, bytes));
        } catch (error) {
          if (!this.#mayRetry(error, bytes.length)) {
            this.#outgoing = Buffer.concat([this.#outgoing ?? Buffer.alloc(0), bytes]);
            throw error;
          }
          pause(RETRY_DELAY_MS);
        }
      }
    }
    try {
      calls.fsyncSync(this.#fd);
    } catch (error) {
      // Pipes and terminals have nothing to flush.
      if (error.code !== 'EINVAL') throw error;
    }
  }

  reopen(file) {
    this.#checkAlive();
    if (this.#isEnding) return;
    this.#file = file ?? this.#file;
    if (this.#file === null) {
      throw codedError(
        Error,
        'ERR_OPERATION_FAILED',
        'Operation failed: Unable to reopen a file descriptor, you must pass a file',
      );
    }
    this.#mustReopen = true;
    if (this.#isBusy) return;
    try {
      this.#open();
    } catch (error) {
      process.nextTick(() => this.emit('error', error));
      throw error;
    }
  }

  end() {
    this.#checkAlive();
    this.#isEnding = true;
    if (!this.#isBusy) this.#proceed(false);
  }

  destroy() {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    clearInterval(this.#flushTimer);
    if (!this.#isBusy) this.#close();
  }

  #close() {
    const calls = this[kSettings].fs;
    const fd = this.#fd;
    const onClosed = (error) => {
      if (error) return this.emit('error', error);
      if (this.#isEnding) this.emit('finish');
      this.emit('close');
    };
    this.#batches = [];
    this.#finishFlushes();
    const close = () =>
      fd < 0 || fd === 1 || fd === 2 ? process.nextTick(onClosed) : calls.close(fd, onClosed);
    if (fd < 0 || this.fsync) close();
    else calls.fsync(fd, close);
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}

for (const name of ['contentMode', 'mode', ...Object.keys(SWITCHES), ...Object.keys(AMOUNTS)]) {
  Object.defineProperty(Utf8Stream.prototype, name, {
    configurable: true,
    get() {
      return this[kSettings][name];
    },
  });
}
