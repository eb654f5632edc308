// What `fs.ReadStream` and `fs.WriteStream` share: getting a descriptor, and letting go of it.

import { load } from 'native:loader';
import { invalidArgType, invalidThis } from '../internal/errors.js';
import { validateFunction, validateInteger } from '../internal/validators.js';
import { deprecate } from '../util/deprecate.js';
import { optionsOf, pathText, withoutUrl } from './arguments.js';
import { methodNotImplemented } from './errors.js';
import fs from './index.js';

/** The functions that the stream calls: `fs` itself, `options.fs`, or those of a `FileHandle`. */
export const kFs = Symbol('kFs');
/** While a read or write is under way: true, or the destruction that waits for it. */
const kBusy = Symbol('kBusy');

function adopt(stream, { fd, fs: custom }) {
  if (typeof fd === 'number') return fd;
  const { FileHandle, lendToStream } = load('fs/promises/file-handle.js');
  if (!(fd instanceof FileHandle)) throw invalidArgType('options.fd', ['number', 'FileHandle'], fd);
  if (custom) throw methodNotImplemented('FileHandle with fs');
  stream[kFs] = lendToStream(fd, stream);
  return fd.fd;
}

/** Gives `stream` the properties that both kinds have, and returns the options for its base class. */
export function setUp(stream, path, given, defaultFlags) {
  const options = optionsOf(given);
  stream.fd = null;
  stream[kFs] = options.fs || fs;
  stream[kBusy] = false;
  if (options.fd === undefined || options.fd === null) {
    validateFunction(stream[kFs].open, 'options.fs.open');
    if (!options.fs) pathText(path);
    stream.path = withoutUrl(path);
    stream.flags = options.flags === undefined ? defaultFlags : options.flags;
    stream.mode = options.mode === undefined ? 0o666 : options.mode;
  } else {
    stream.fd = adopt(stream, options);
  }
  options.autoDestroy = options.autoClose === undefined ? true : options.autoClose;
  if (options.autoDestroy) validateFunction(stream[kFs].close, 'options.fs.close');
  if (options.start !== undefined) validateInteger(options.start, 'start', 0);
  stream.start = options.start;
  stream.pos = options.start;
  return options;
}

export function beginTransfer(stream) {
  stream[kBusy] = true;
}

/** False if the stream was destroyed meanwhile, in which case its destruction now goes on. */
export function endTransfer(stream, error) {
  const waiting = stream[kBusy];
  stream[kBusy] = false;
  if (typeof waiting === 'function') waiting(error);
  return !stream.destroyed;
}

function release(stream, error, callback) {
  const { fd } = stream;
  if (typeof fd !== 'number') return callback(error);
  const close = (flushError) => {
    stream[kFs].close(fd, (closeError) => callback(closeError || flushError || error));
    stream.fd = null;
  };
  if (stream.flush === true) stream[kFs].fsync(fd, close);
  else close();
}

/** Old packages replace `open` with a method that emits 'open' or 'error' itself. */
function awaitCustomOpen(stream, callback) {
  const { emit } = stream;
  stream.emit = function (event, ...args) {
    if (event !== 'open' && event !== 'error') return emit.call(this, event, ...args);
    stream.emit = emit;
    if (event === 'error') return callback(args[0]);
    callback();
    return emit.call(this, event, ...args);
  };
  stream.open();
}

/** Makes `Class` a subclass of `Base` that opens and closes a file. */
export function defineFileStream(Class, Base, stateName) {
  const open = deprecate(() => {}, `${Class.name}.prototype.open() is deprecated`, 'DEP0135');
  const stateOf = (stream) => {
    if (!stream[stateName]) throw invalidThis(Class.name);
    return stream[stateName];
  };
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  Object.assign(Class.prototype, {
    open,

    _construct(callback) {
      if (typeof this.fd === 'number') return callback();
      if (this.open !== open) return awaitCustomOpen(this, callback);
      this[kFs].open(this.path, this.flags, this.mode, (error, fd) => {
        if (error) return callback(error);
        this.fd = fd;
        callback();
        this.emit('open', fd);
        this.emit('ready');
      });
    },

    // A descriptor must not close under a transfer, since its number could be given out again.
    _destroy(error, callback) {
      if (this[kBusy]) this[kBusy] = (transferError) => release(this, error || transferError, callback);
      else release(this, error, callback);
    },
  });
  Object.defineProperties(Class.prototype, {
    autoClose: {
      get() {
        return stateOf(this).autoDestroy;
      },
      set(value) {
        stateOf(this).autoDestroy = value;
      },
    },
    pending: {
      configurable: true,
      get() {
        return this.fd === null;
      },
    },
  });
}
