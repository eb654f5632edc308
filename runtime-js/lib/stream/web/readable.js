import { load } from 'native:loader';
import { codedError, invalidArgValue } from '../../internal/errors.js';
import { defineHidden } from '../../internal/hidden.js';
import { validateDictionary } from '../../internal/web-idl/arguments.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { STATUS } from '../status.js';
import { makeMovable } from './movable.js';
import { ReadableCore } from './readable-core.js';
import {
  createIterator,
  ReadableStreamBYOBReader,
  ReadableStreamDefaultReader,
  readableCoreOf,
  readableSlot,
} from './readers.js';
import { boundHook, ignore, readStrategy, rejectOnThrow, sizeOfOne, stateError } from './support.js';
import { ValueFeed } from './value-feed.js';

function attachCore(stream) {
  const core = new ReadableCore(stream);
  readableSlot.attach(stream, core);
  return core;
}

const createByteFeed = (...args) => new (load('stream/web/byte-feed.js').ByteFeed)(...args);

/** A stream over hooks of our own, which need no checks. Returns its feed, which is not yet started. */
export const createValueStream = (source, strategy = { highWaterMark: 1, size: sizeOfOne }) =>
  new ValueFeed(attachCore(Object.create(ReadableStream.prototype)), source, strategy);

/** Like `createValueStream`, for bytes. */
export const createByteStream = (source) =>
  createByteFeed(attachCore(Object.create(ReadableStream.prototype)), source, 0);

function feedFor(core, source, given) {
  // The standard reads the strategy first, though its default depends on the source.
  if (given !== undefined && given !== null) validateDictionary(given, 'strategy');
  const strategy = { size: given?.size, highWaterMark: given?.highWaterMark };
  const [cancel, pull, start] = ['cancel', 'pull', 'start'].map((name) => boundHook(source, 'source', name));
  const hooks = { cancel, pull, start };
  const { type } = source;
  if (type === undefined) return new ValueFeed(core, hooks, readStrategy(strategy, 1));
  if (`${type}` !== 'bytes') throw invalidArgValue('source.type', type);
  const { highWaterMark, size } = readStrategy(strategy, 0);
  if (size !== sizeOfOne) throw invalidArgValue('strategy.size', size, 'is invalid', RangeError);
  const allocation = source.autoAllocateChunkSize;
  if (allocation !== undefined && !(allocation >= 1))
    throw invalidArgValue('source.autoAllocateChunkSize', allocation);
  return createByteFeed(core, hooks, highWaterMark, allocation && Math.trunc(allocation));
}

function iteratorOf(iterable) {
  const method = iterable?.[Symbol.asyncIterator] ?? iterable?.[Symbol.iterator];
  if (typeof method !== 'function')
    throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', `${String(iterable)} must be iterable`);
  return requireObject(method.call(iterable), 'The iterator method must return an object');
}

function requireObject(value, complaint) {
  if (Object(value) !== value) throw stateError(complaint);
  return value;
}

export class ReadableStream {
  constructor(source = {}, strategy = undefined) {
    validateDictionary(source, 'source');
    feedFor(attachCore(this), source, strategy).start();
  }

  static from(iterable) {
    const iterator = iteratorOf(iterable);
    const isSync = !iterable[Symbol.asyncIterator];
    const source = {
      async pull() {
        const step = await iterator.next();
        requireObject(step, 'The promise returned by the iterator.next() method must fulfill with an object');
        if (step.done) feed.close();
        else feed.enqueue(isSync ? await step.value : step.value);
      },
      async cancel(reason) {
        if (iterator.return === undefined || iterator.return === null) return;
        const step = await iterator.return(reason);
        requireObject(
          step,
          'The promise returned by the iterator.return() method must fulfill with an object',
        );
      },
    };
    const feed = createValueStream(source, { highWaterMark: 0, size: sizeOfOne });
    feed.start();
    return feed.stream.facade;
  }

  get locked() {
    return readableSlot.of(this).lock !== null;
  }

  cancel(reason = undefined) {
    return rejectOnThrow(() => {
      const core = readableSlot.of(this);
      if (core.lock) throw stateError('ReadableStream is locked');
      return core.cancel(reason);
    });
  }

  getReader(options = undefined) {
    readableSlot.of(this);
    validateDictionary(options ?? {}, 'options');
    const mode = options?.mode;
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== 'byob') throw invalidArgValue('options.mode', mode);
    return new ReadableStreamBYOBReader(this);
  }

  pipeThrough(transform, options = undefined) {
    const core = readableSlot.of(this);
    const readable = transform?.readable;
    readableCoreOf(readable, 'transform.readable');
    load('stream/web/pipe.js').pipeTo(core, transform.writable, options).catch(ignore);
    return readable;
  }

  pipeTo(destination, options = undefined) {
    return rejectOnThrow(() =>
      load('stream/web/pipe.js').pipeTo(readableSlot.of(this), destination, options),
    );
  }

  tee() {
    return load('stream/web/tee.js').tee(readableSlot.of(this));
  }

  values(options = undefined) {
    const core = readableSlot.of(this);
    validateDictionary(options ?? {}, 'options');
    return createIterator(core, Boolean(options?.preventCancel));
  }
}

makeMovable(ReadableStream, 'stream/web/readable.js:ReadableStream');
defineInterface(ReadableStream, (stream) => {
  const { lock, state, feed } = readableSlot.of(stream);
  return { locked: lock !== null, state, supportsBYOB: Boolean(feed.serveInto) };
});
Object.defineProperty(ReadableStream, 'from', { enumerable: true });

defineHidden(ReadableStream.prototype, {
  [Symbol.asyncIterator]: ReadableStream.prototype.values,
  get [STATUS.disturbed]() {
    return readableSlot.of(this).isDisturbed;
  },
  get [STATUS.errored]() {
    return readableSlot.of(this).state === 'errored';
  },
  get [STATUS.readable]() {
    return readableSlot.of(this).state === 'readable';
  },
  get [STATUS.closure]() {
    return readableSlot.of(this).closure;
  },
  [STATUS.fail](reason) {
    readableSlot.of(this).feed.fail(reason);
  },
});
