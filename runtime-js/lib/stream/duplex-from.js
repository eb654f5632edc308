// `Duplex.from`: a duplex made of almost anything.

import { load } from 'native:loader';
import { AbortError, abortError, invalidArgType, invalidReturnValue } from '../internal/errors.js';
import { createHold, forwardReads, forwardWrites } from './bridge.js';
import { Duplex } from './duplex.js';
import { finished } from './finished.js';
import { fromIterable } from './from.js';
import { Readable } from './readable.js';
import {
  hasReadableSide,
  hasWritableSide,
  isIterable,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebWritable,
  isWritable,
} from './status.js';
import { destroyAny } from './teardown.js';
import { Writable } from './writable.js';

const BODY_TYPES = [
  'Blob',
  'ReadableStream',
  'WritableStream',
  'Stream',
  'Iterable',
  'AsyncIterable',
  'Function',
  '{ readable, writable } pair',
  'Promise',
];

const isFullDuplex = (value) =>
  isNodeStream(value) &&
  [value.on, value.write, value.pipe].every((method) => typeof method === 'function') &&
  Boolean(value._readableState);

/** Either stream may be missing. */
function fromPair(source, sink) {
  if (source && typeof source.read !== 'function') source = Readable.wrap(source);
  let isReading = Boolean(isReadable(source));
  let isWriting = Boolean(isWritable(sink));
  const duplex = new Duplex({
    readable: isReading,
    writable: isWriting,
    readableObjectMode: Boolean(source?.readableObjectMode),
    writableObjectMode: Boolean(sink?.writableObjectMode),
  });
  const closing = createHold();
  const onSideOver = (error, other) => {
    if (error) destroyAny(other, error);
    if (!closing.release(error) && error) duplex.destroy(error);
  };
  if (isWriting) {
    finished(sink, (error) => {
      isWriting = false;
      onSideOver(error, source);
    });
    forwardWrites(duplex, sink);
  }
  if (isReading) {
    finished(source, (error) => {
      isReading = false;
      onSideOver(error, sink);
    });
    forwardReads(duplex, source);
  }
  duplex._destroy = (error, callback) => {
    if (!isReading && !isWriting) return callback(error);
    const reason = error ?? new AbortError();
    closing.hold((late) => callback(error ?? late));
    destroyAny(sink, reason);
    destroyAny(source, reason);
  };
  return duplex;
}

/** Turns a duplex's writes into the async iterable that a function reads. */
function createInlet() {
  const controller = new (load('events/abort.js').AbortController)();
  const { signal } = controller;
  let next = Promise.withResolvers();
  async function* chunks() {
    for (;;) {
      const { chunk, isEnd, callback } = await next.promise;
      next = Promise.withResolvers();
      process.nextTick(callback);
      if (isEnd) return;
      if (signal.aborted) throw abortError(signal);
      yield chunk;
    }
  }
  return {
    chunks: chunks(),
    signal,
    write: (chunk, _encoding, callback) => next.resolve({ chunk, callback }),
    final: (callback) => next.resolve({ isEnd: true, callback }),
    destroy(error, callback) {
      controller.abort(error);
      // A function that waits for input must see the end of it.
      next.resolve({ isEnd: true, callback() {} });
      callback(error);
    },
  };
}

function fromFunction(body, name) {
  const { chunks, signal, write, final, destroy } = createInlet();
  const outcome = body(chunks, { signal });
  if (isFullDuplex(outcome)) return outcome;
  if (isIterable(outcome)) {
    const duplex = fromIterable(Duplex, outcome, { objectMode: true, write, final });
    const closeIterator = duplex._destroy;
    duplex._destroy = (error, callback) => destroy(error, () => closeIterator(error, callback));
    return duplex;
  }
  const then = outcome?.then;
  if (typeof then !== 'function')
    throw invalidReturnValue('Iterable, AsyncIterable or AsyncFunction', name, outcome);
  const onValue = (value) => {
    if (value !== undefined && value !== null) throw invalidReturnValue('nully', 'body', value);
  };
  const completion = then.call(outcome, onValue, (error) => destroyAny(duplex, error));
  const duplex = new Duplex({
    objectMode: true,
    readable: false,
    write,
    destroy,
    final(callback) {
      const report = (error) => process.nextTick(callback, error);
      final(() => Promise.resolve(completion).then(() => report(), report));
    },
  });
  return duplex;
}

function fromPromise(promise) {
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  const onValue = (value) => {
    if (value !== undefined && value !== null) duplex.push(value);
    duplex.push(null);
  };
  promise.then(onValue, (error) => destroyAny(duplex, error));
  return duplex;
}

/** A stream of either family, as the Node streams that read it and write it. Either may be missing. */
function sidesOf(stream) {
  if (isNodeStream(stream))
    return [hasReadableSide, hasWritableSide].map((has) => (has(stream) ? stream : undefined));
  return isWebReadable(stream)
    ? [Readable.fromWeb(stream), undefined]
    : [undefined, Writable.fromWeb(stream)];
}

function fromStream(stream) {
  const [source, sink] = sidesOf(stream);
  return (source && sink) || isFullDuplex(stream) ? stream : fromPair(source, sink);
}

/** `{ readable, writable }`, where each is anything that `Duplex.from` takes. */
function fromHalves({ readable, writable }, name) {
  if (isWebReadable(readable) && isWebWritable(writable)) return Duplex.fromWeb({ readable, writable });
  const half = (value, isReady) => (!value || isReady(value) ? value : duplexFrom(value, name));
  return fromPair(half(readable, hasReadableSide), half(writable, hasWritableSide));
}

const isBlob = (value) =>
  typeof value?.arrayBuffer === 'function' && value instanceof load('buffer/blob.js').Blob;

/** What `Duplex.from` takes, and how. A value may fit several rows, as a stream is also iterable: the first wins. */
const KINDS = [
  [(body) => isNodeStream(body) || isWebReadable(body) || isWebWritable(body), fromStream],
  [(body) => typeof body === 'function', fromFunction],
  [isBlob, (blob) => fromPromise(blob.arrayBuffer())],
  [isIterable, (iterable) => fromIterable(Duplex, iterable, { objectMode: true, writable: false })],
  [(body) => typeof body?.readable === 'object' || typeof body?.writable === 'object', fromHalves],
  [(body) => typeof body?.then === 'function', fromPromise],
];

/** @param {string} name What errors call `body`. */
export function duplexFrom(body, name) {
  const [, convert] = KINDS.find(([fits]) => fits(body)) ?? [];
  if (!convert) throw invalidArgType(name, BODY_TYPES, body);
  return convert(body, name);
}
