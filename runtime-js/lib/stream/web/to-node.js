// `fromWeb`: Node streams in front of web streams.

import { Buffer } from '../../buffer/buffer.js';
import { invalidArgValue } from '../../internal/errors.js';
import { validateBoolean, validateObject } from '../../internal/validators.js';
import { Duplex } from '../duplex.js';
import { prematureClose } from '../errors.js';
import { Readable } from '../readable.js';
import { destroyAny } from '../teardown.js';
import { Writable } from '../writable.js';
import { readableCoreOf } from './readers.js';
import { writableCoreOf } from './writable.js';

/** Calls back on a tick, so that a throw from the callback is an exception and not a rejection. */
const callBackAfter = (promise, callback) =>
  promise.then(
    () => process.nextTick(callback),
    (error) => process.nextTick(callback, error),
  );

function readOptions(options) {
  validateObject(options, 'options');
  const {
    allowHalfOpen = false,
    objectMode = false,
    decodeStrings = true,
    encoding,
    highWaterMark,
    signal,
  } = options;
  validateBoolean(objectMode, 'options.objectMode');
  validateBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !Buffer.isEncoding(encoding))
    throw invalidArgValue('options.encoding', encoding);
  return { allowHalfOpen, objectMode, decodeStrings, encoding, highWaterMark, signal };
}

/** Either web stream may be missing. */
function adapt(Class, options, readable, writable) {
  const reader = readable?.getReader();
  const writer = writable?.getWriter();
  let isReading = Boolean(reader);
  let isWriting = Boolean(writer);
  const send = (chunks) => writer.ready.then(() => Promise.all(chunks.map((chunk) => writer.write(chunk))));

  const stream = new Class({
    ...options,
    read() {
      reader.read().then(
        ({ value, done }) => stream.push(done ? null : value),
        (error) => destroyAny(stream, error),
      );
    },
    write(chunk, _encoding, callback) {
      callBackAfter(send([chunk]), callback);
    },
    writev(writes, callback) {
      callBackAfter(send(writes.map(({ chunk }) => chunk)), callback);
    },
    final(callback) {
      callBackAfter(isWriting ? writer.close() : Promise.resolve(), callback);
    },
    destroy(error, callback) {
      const stopped = [
        isWriting && (error ? writer.abort(error) : writer.close()),
        isReading && reader.cancel(error),
      ];
      callBackAfter(Promise.all(stopped), (late) => callback(error ?? late));
    },
  });

  const onWriterClosed = (error) => {
    isWriting = false;
    if (error || !stream.writableEnded) destroyAny(stream, error ?? prematureClose());
  };
  writer?.closed.then(onWriterClosed, onWriterClosed);
  const onReaderClosed = () => {
    isReading = false;
  };
  reader?.closed.then(onReaderClosed, (error) => {
    onReaderClosed();
    destroyAny(stream, error);
  });
  return stream;
}

export function readableFromWeb(readable, options = {}) {
  readableCoreOf(readable, 'readableStream');
  return adapt(Readable, readOptions(options), readable, undefined);
}

export function writableFromWeb(writable, options = {}) {
  writableCoreOf(writable, 'writableStream');
  return adapt(Writable, readOptions(options), undefined, writable);
}

export function duplexFromWeb(pair = {}, options = {}) {
  validateObject(pair, 'pair');
  const { readable, writable } = pair;
  readableCoreOf(readable, 'pair.readable');
  writableCoreOf(writable, 'pair.writable');
  return adapt(Duplex, readOptions(options), readable, writable);
}
