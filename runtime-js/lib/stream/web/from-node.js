// `toWeb`: web streams in front of Node streams.

import { Buffer } from '../../buffer/buffer.js';
import { AbortError, invalidArgType } from '../../internal/errors.js';
import { validateObject, validateOneOf } from '../../internal/validators.js';
import { finished } from '../finished.js';
import { isDestroyed, isReadable, isWritable } from '../status.js';
import { destroyAny } from '../teardown.js';
import { ReadableStream } from './readable.js';
import { ignore } from './support.js';
import { WritableStream } from './writable.js';

/** On the web, a stream that is cut short was aborted. */
const asWebError = (error) =>
  error?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new AbortError(undefined, { cause: error }) : error;

function whenOver(stream, options, callback) {
  const unwatch = finished(stream, options, (error) => {
    unwatch();
    // The web stream has reported the end, so a later error has no other place to go.
    stream.on('error', ignore);
    callback(asWebError(error));
  });
}

const byteLength = (chunk) => chunk.byteLength ?? chunk.length;

/** @param {(error: Error) => Error} [translate] Changes the errors that the web stream reports. */
export function readableToWeb(source, options = {}, translate = (error) => error) {
  if (typeof source?._readableState !== 'object')
    throw invalidArgType('streamReadable', 'stream.Readable', source);
  validateObject(options, 'options');
  const { type } = options;
  if (type !== undefined) validateOneOf(type, 'options.type', ['bytes', undefined]);
  if (isDestroyed(source) || !isReadable(source)) {
    const spent = new ReadableStream({ type });
    spent.cancel();
    return spent;
  }
  const isObjects = source.readableObjectMode;
  const size = isObjects || type ? undefined : byteLength;
  let controller;
  let isCancelled = false;

  source.pause();
  whenOver(source, { writable: false }, (error) => {
    if (error) return controller.error(translate(error));
    if (isCancelled) return;
    controller.close();
    controller.byobRequest?.respond(0);
  });
  source.on('data', (chunk) => {
    if (isCancelled) return;
    // A copy, since a Buffer may share its memory with others, and a web reader may transfer it.
    controller.enqueue(!isObjects && chunk instanceof Buffer ? new Uint8Array(chunk) : chunk);
    if (controller.desiredSize <= 0) source.pause();
  });
  const hooks = {
    type,
    start(given) {
      controller = given;
    },
    pull() {
      source.resume();
    },
    cancel(reason) {
      isCancelled = true;
      destroyAny(source, reason);
    },
  };
  return new ReadableStream(hooks, options.strategy ?? { highWaterMark: source.readableHighWaterMark, size });
}

/** `check` throws for a chunk that `target` would take and the web stream must not. */
export function writableToWeb(target, translate = (error) => error, check = undefined) {
  if (typeof target?.write !== 'function' || typeof target.on !== 'function') {
    throw invalidArgType('streamWritable', 'stream.Writable', target);
  }
  if (isDestroyed(target) || !isWritable(target)) {
    const spent = new WritableStream();
    spent.close();
    return spent;
  }
  let controller;
  /** The write that waits for 'drain', or the close that waits for 'finish'. */
  let waiting;
  let isClosing = false;
  const wait = () => {
    waiting = Promise.withResolvers();
    return waiting.promise;
  };

  whenOver(target, { readable: false }, (error) => {
    if (!error && isClosing) return waiting?.resolve();
    const reason = error ? translate(error) : new AbortError();
    waiting?.reject(reason);
    controller.error(reason);
  });
  target.on('drain', () => isClosing || waiting?.resolve());
  const hooks = {
    start(given) {
      controller = given;
    },
    write(chunk) {
      const isBare = !target.writableObjectMode && chunk instanceof ArrayBuffer;
      try {
        check?.(chunk);
        if (!target.write(isBare ? new Uint8Array(chunk) : chunk) && target.writableNeedDrain !== false)
          return wait();
      } catch (error) {
        destroyAny(target, error);
        throw error;
      }
    },
    close() {
      isClosing = true;
      if (target.writableEnded) return undefined;
      target.end();
      return wait();
    },
    abort(reason) {
      destroyAny(target, reason);
    },
  };
  const size = target.writableObjectMode ? undefined : (chunk) => chunk?.byteLength ?? chunk?.length ?? 1;
  return new WritableStream(hooks, { highWaterMark: target.writableHighWaterMark, size });
}

export function duplexToWeb(duplex, options = {}) {
  if (typeof duplex?._readableState !== 'object' || typeof duplex._writableState !== 'object') {
    throw invalidArgType('duplex', 'stream.Duplex', duplex);
  }
  validateObject(options, 'options');
  const writable = writableToWeb(duplex);
  return { writable, readable: readableToWeb(duplex, { type: options.readableType ?? options.type }) };
}
