// The two readers of a readable web stream, and its async iterator.

import { invalidArgType, invalidArgValue, outOfRange } from '../../internal/errors.js';
import { validateBuffer } from '../../internal/validators.js';
import { validateDictionary } from '../../internal/web-idl/arguments.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { ReadLock } from './readable-core.js';
import { rejectOnThrow, stateError } from './support.js';

/** Holds the ReadableCore of each ReadableStream. */
export const readableSlot = createSlot('ReadableStream');

const defaultSlot = createSlot('ReadableStreamDefaultReader');
const byobSlot = createSlot('ReadableStreamBYOBReader');

export function readableCoreOf(stream, name) {
  if (!readableSlot.has(stream)) throw invalidArgType(name, 'ReadableStream', stream);
  return readableSlot.of(stream);
}

class PromisedRead {
  constructor() {
    this.promise = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.error = reject;
    });
  }

  chunk(value) {
    this.resolve({ value, done: false });
  }

  close(value) {
    this.resolve({ value, done: true });
  }
}

function held(lock) {
  if (lock.stream === null) throw stateError('The reader is not attached to a stream');
  return lock;
}

const describeReader = (slot, requestsName) => (reader) => {
  const { stream, requests, closed } = slot.of(reader);
  return { stream: stream?.facade, [requestsName]: requests.length, close: closed.promise };
};

export class ReadableStreamDefaultReader {
  constructor(stream) {
    defaultSlot.attach(this, new ReadLock(readableCoreOf(stream, 'stream')));
  }

  read() {
    const request = new PromisedRead();
    try {
      held(defaultSlot.of(this)).read(request);
    } catch (error) {
      request.error(error);
    }
    return request.promise;
  }

  releaseLock() {
    defaultSlot.of(this).release();
  }

  get closed() {
    return rejectOnThrow(() => defaultSlot.of(this).closed.promise);
  }

  cancel(reason = undefined) {
    return rejectOnThrow(() => held(defaultSlot.of(this)).stream.cancel(reason));
  }
}
defineInterface(ReadableStreamDefaultReader, describeReader(defaultSlot, 'readRequests'));

function minimumOf(view, options) {
  validateDictionary(options, 'options');
  const minimum = options.min ?? 1;
  if (typeof minimum !== 'number') throw invalidArgType('options.min', 'number', minimum);
  if (!Number.isInteger(minimum)) throw invalidArgValue('options.min', minimum, 'must be an integer');
  if (minimum <= 0) throw invalidArgValue('options.min', minimum, 'must be greater than 0');
  const measure = view instanceof DataView ? 'byteLength' : 'length';
  if (minimum > view[measure]) throw outOfRange('options.min', `<= view.${measure}`, minimum);
  return minimum;
}

export class ReadableStreamBYOBReader {
  constructor(stream) {
    const core = readableCoreOf(stream, 'stream');
    if (core.lock === null && !core.feed.serveInto)
      throw invalidArgValue('stream', stream, 'must be a byte stream');
    byobSlot.attach(this, new ReadLock(core, true));
  }

  read(view, options = undefined) {
    return rejectOnThrow(() => {
      const lock = byobSlot.of(this);
      validateBuffer(view, 'view');
      if (view.buffer.detached || view.byteLength === 0) {
        throw stateError('View or Viewed ArrayBuffer is zero-length or detached');
      }
      const minimum = minimumOf(view, options ?? {});
      const request = new PromisedRead();
      held(lock).readInto(view, minimum, request);
      return request.promise;
    });
  }

  releaseLock() {
    byobSlot.of(this).release();
  }

  get closed() {
    return rejectOnThrow(() => byobSlot.of(this).closed.promise);
  }

  cancel(reason = undefined) {
    return rejectOnThrow(() => held(byobSlot.of(this)).stream.cancel(reason));
  }
}
defineInterface(ReadableStreamBYOBReader, describeReader(byobSlot, 'readIntoRequests'));

/** A read that ends the stream, either way, also frees it. */
class IteratorRead extends PromisedRead {
  constructor(lock) {
    super();
    this.lock = lock;
    const reject = this.error;
    this.error = (reason) => {
      lock.release();
      reject(reason);
    };
  }

  close() {
    this.lock.release();
    super.close();
  }
}

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

export function createIterator(stream, preventCancel) {
  const lock = new ReadLock(stream);
  let previous;
  const inTurn = (step) => {
    previous = previous ? previous.then(step, step) : step();
    return previous;
  };
  const readNext = () => {
    if (lock.stream === null) return Promise.resolve({ value: undefined, done: true });
    const request = new IteratorRead(lock);
    lock.read(request);
    return request.promise;
  };
  const stop = async (value) => {
    const cancelled = lock.stream && !preventCancel ? stream.cancel(value) : undefined;
    lock.release();
    await cancelled;
    return { value, done: true };
  };
  return {
    __proto__: AsyncIteratorPrototype,
    next: () => inTurn(readNext),
    return: (value) => inTurn(() => stop(value)),
  };
}
