// `stream.pipeline`: joins streams, iterables and functions, and destroys them all if one fails.

import { load } from 'native:loader';
import { abortError, invalidArgType, invalidReturnValue, missingArgs } from '../internal/errors.js';
import { validateAbortSignal, validateFunction } from '../internal/validators.js';
import { streamDestroyed, unableToPipe } from './errors.js';
import { finished } from './finished.js';
import { joinStreams, pumpIntoStream, pumpIntoWeb } from './pipeline-links.js';
import { Readable } from './readable.js';
import {
  hasReadableSide,
  isAsyncIterable,
  isIterable,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebStream,
  isWebTransform,
} from './status.js';
import { destroyAny } from './teardown.js';
import { PassThrough } from './transform.js';

const SOURCE_TYPES = ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'];

/** Such an error is usually the echo of another, which is the better one to report. */
const isEcho = (error) => error.code === 'ERR_STREAM_PREMATURE_CLOSE' || error.name === 'AbortError';

const outputOf = (stage) => (isWebTransform(stage) ? stage.readable : stage);

async function* iterateLegacy(stream) {
  yield* Readable.prototype[Symbol.asyncIterator].call(stream);
}

function asIterable(source) {
  if (isIterable(source)) return source;
  if (hasReadableSide(source)) return iterateLegacy(source);
  throw invalidArgType('val', ['Readable', 'Iterable', 'AsyncIterable'], source);
}

class Pipeline {
  #callback;
  #error;
  #result;
  /** Links that have not reported their end. */
  #openLinks = 0;
  #teardowns = [];
  /** Remove our listeners from the last stream, which the caller may go on to read. */
  #handovers = [];
  /** Aborts the signal that functions are given. It is made for the first of them. */
  #controller;
  #abortSubscription;

  constructor(callback, signal) {
    this.#callback = callback;
    if (!signal) return;
    const abort = () => this.#settle(abortError(signal), false);
    this.#abortSubscription = load('events/helpers.js').addAbortListener(signal, abort);
  }

  #settle(error, isLast) {
    if (error && (!this.#error || isEcho(this.#error))) this.#error = error;
    if (!this.#error && !isLast) return;
    while (this.#teardowns.length > 0) this.#teardowns.shift()(this.#error);
    this.#abortSubscription?.[Symbol.dispose]();
    this.#controller?.abort();
    if (!isLast) return;
    if (!this.#error) for (const handOver of this.#handovers) handOver();
    process.nextTick(this.#callback, this.#error, this.#result);
  }

  /** Returns the function that the link calls when it is over. */
  #openLink() {
    this.#openLinks++;
    return (error) => this.#settle(error, --this.#openLinks === 0);
  }

  #functionOptions() {
    this.#controller ??= new (load('events/abort.js').AbortController)();
    return { signal: this.#controller.signal };
  }

  /** Destroys `stream` when the pipeline settles, unless the sides that it uses are done. */
  #own(stream, readable, writable) {
    let isDone = false;
    stream.on('close', () => {
      isDone = true;
    });
    const unwatch = finished(stream, { readable, writable }, (error) => {
      isDone = !error;
    });
    this.#teardowns.push((error) => {
      if (isDone) return;
      isDone = true;
      destroyAny(stream, error || streamDestroyed('pipe'));
    });
    return unwatch;
  }

  #supervise(stream, { isFirst, isLast, ends }) {
    const isHandedOver = isLast && isReadable(stream);
    if (ends) {
      const unwatch = this.#own(stream, !isLast, !isFirst);
      if (isHandedOver) this.#handovers.push(unwatch);
    }
    const onError = (error) => {
      if (error && !isEcho(error)) this.#settle(error, false);
    };
    stream.on('error', onError);
    if (isHandedOver) this.#handovers.push(() => stream.removeListener('error', onError));
  }

  #start(stage) {
    if (typeof stage === 'function') {
      const source = stage(this.#functionOptions());
      if (!isIterable(source))
        throw invalidReturnValue('Iterable, AsyncIterable or Stream', 'source', source);
      return source;
    }
    if (isIterable(stage) || hasReadableSide(stage) || isWebTransform(stage)) return stage;
    return load('stream/duplex-from.js').duplexFrom(stage, 'body');
  }

  /** A pipeline always returns a stream, so the outcome of a last function is put into one. */
  #collect(outcome, ends) {
    const stream = new PassThrough({ objectMode: true });
    const then = outcome?.then;
    if (typeof then === 'function') {
      const close = this.#openLink();
      const onValue = (value) => {
        this.#result = value;
        if (value !== undefined && value !== null) stream.write(value);
        if (ends) stream.end();
        close();
      };
      then.call(outcome, onValue, (error) => {
        stream.destroy(error);
        close(error);
      });
    } else if (isAsyncIterable(outputOf(outcome))) {
      pumpIntoStream(outputOf(outcome), stream, ends, this.#openLink());
    } else {
      throw invalidReturnValue('AsyncIterable or Promise', 'destination', outcome);
    }
    const unwatch = this.#own(stream, false, true);
    if (typeof then !== 'function') this.#handovers.push(unwatch);
    return stream;
  }

  #throughFunction(source, stage, { index, isLast, ends }) {
    const outcome = stage(asIterable(outputOf(source)), this.#functionOptions());
    if (isLast) return this.#collect(outcome, ends);
    if (!isAsyncIterable(outcome))
      throw invalidReturnValue('AsyncIterable', `transform[${index - 1}]`, outcome);
    return outcome;
  }

  #intoNodeStream(source, stream, { isLast, ends }) {
    if (hasReadableSide(source)) {
      const onError = (error) => this.#settle(error, false);
      const unwatch = joinStreams(source, stream, ends, this.#openLink(), this.#openLink(), onError);
      if (isLast && isReadable(stream)) this.#handovers.push(unwatch);
    } else if (isIterable(outputOf(source))) {
      pumpIntoStream(outputOf(source), stream, ends, this.#openLink());
    } else {
      throw invalidArgType('val', SOURCE_TYPES, source);
    }
    return stream;
  }

  #intoWebStream(source, stream, { ends }) {
    const output = outputOf(source);
    if (!hasReadableSide(output) && !isWebReadable(output) && !isIterable(output)) {
      throw invalidArgType('val', SOURCE_TYPES, source);
    }
    pumpIntoWeb(
      asIterable(output),
      isWebTransform(stream) ? stream.writable : stream,
      ends,
      this.#openLink(),
    );
    return stream;
  }

  /** Joins the stages, and returns the last stream. */
  run(stages, endsLast) {
    let output;
    stages.forEach((stage, index) => {
      const isLast = index === stages.length - 1;
      const place = { index, isFirst: index === 0, isLast, ends: !isLast || endsLast };
      if (isNodeStream(stage)) {
        const next = stages[index + 1];
        if (next?.closed || next?.destroyed) throw unableToPipe();
        this.#supervise(stage, place);
      }
      if (index === 0) output = this.#start(stage);
      else if (typeof stage === 'function') output = this.#throughFunction(output, stage, place);
      else if (isNodeStream(stage)) output = this.#intoNodeStream(output, stage, place);
      else if (isWebStream(stage)) output = this.#intoWebStream(output, stage, place);
      else output = load('stream/duplex-from.js').duplexFrom(stage, 'body');
    });
    return output;
  }
}

/** @param {{ signal?: AbortSignal, end?: boolean }} [options] */
export function runPipeline(stages, callback, options) {
  const list = stages.length === 1 && Array.isArray(stages[0]) ? stages[0] : stages;
  if (list.length < 2) throw missingArgs('streams');
  validateAbortSignal(options?.signal);
  return new Pipeline(callback, options?.signal).run(list, options?.end !== false);
}

export function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  return runPipeline(stages, callback);
}
