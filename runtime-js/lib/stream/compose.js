// `stream.compose`: a pipeline that is itself a duplex.

import { AbortError, invalidArgValue, missingArgs } from '../internal/errors.js';
import { validateAbortSignal, validateObject } from '../internal/validators.js';
import { addAbortSignal } from './abort.js';
import { createHold, forwardReads, forwardWrites } from './bridge.js';
import { Duplex } from './duplex.js';
import { duplexFrom } from './duplex-from.js';
import { finished } from './finished.js';
import { runPipeline } from './pipeline.js';
import {
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebStream,
  isWebTransform,
  isWebWritable,
  isWritable,
} from './status.js';
import { destroyAny } from './teardown.js';

const givesOutput = (stage) => Boolean(isReadable(stage) || isWebReadable(stage) || isWebTransform(stage));
const takesInput = (stage) => Boolean(isWritable(stage) || isWebWritable(stage) || isWebTransform(stage));

function prepareStage(original, index, { length }) {
  const isFirst = index === 0;
  const isLast = index === length - 1;
  const name = `streams[${index}]`;
  const stage = typeof original === 'function' && (isFirst || isLast) ? duplexFrom(original, name) : original;
  if (isNodeStream(stage) || isWebStream(stage)) {
    if (!isLast && !givesOutput(stage)) throw invalidArgValue(name, original, 'must be readable');
    if (!isFirst && !takesInput(stage)) throw invalidArgValue(name, original, 'must be writable');
  }
  return stage;
}

function forwardWritesToWeb(duplex, target, last) {
  const writer = (isWebTransform(target) ? target.writable : target).getWriter();
  const done = createHold();
  // Failures of the writer reach the duplex through the pipeline.
  const whenReady = (action, callback, next) =>
    writer.ready.then(() => {
      action().catch(() => {});
      next(callback);
    }, callback);
  duplex._write = (chunk, _encoding, callback) => {
    whenReady(
      () => writer.write(chunk),
      callback,
      (proceed) => proceed(),
    );
  };
  duplex._final = (callback) => {
    whenReady(() => writer.close(), callback, done.hold);
  };
  finished(last, () => done.release());
}

function forwardReadsFromWeb(duplex, source) {
  const reader = source.getReader();
  duplex._read = () => {
    reader.read().then(
      ({ value, done }) => duplex.push(done ? null : value),
      (error) => duplex.destroy(error),
    );
  };
}

export function compose(...originals) {
  if (originals.length === 0) throw missingArgs('streams');
  if (originals.length === 1) return duplexFrom(originals[0], 'body');
  const stages = originals.map(prepareStage);
  const closing = createHold();
  let isRunning = true;

  const [head] = stages;
  const tail = runPipeline(stages, (error) => {
    isRunning = false;
    if (!closing.release(error) && (error || (!readable && !writable))) duplex.destroy(error);
  });
  const writable = takesInput(head);
  const readable = givesOutput(tail);
  const duplex = new Duplex({
    writable,
    readable,
    writableObjectMode: Boolean(head?.writableObjectMode),
    readableObjectMode: Boolean(tail?.readableObjectMode),
  });

  const last = isWebTransform(tail) ? tail.readable : tail;
  if (writable) (isNodeStream(head) ? forwardWrites : forwardWritesToWeb)(duplex, head, last);
  if (readable) (isNodeStream(tail) ? forwardReads : forwardReadsFromWeb)(duplex, last);
  duplex._destroy = (error, callback) => {
    const reason = error ?? (isRunning ? new AbortError() : null);
    if (isNodeStream(tail)) destroyAny(tail, reason);
    if (isRunning) closing.hold(callback);
    else callback(reason);
  };
  return duplex;
}

/** `readable.compose`. */
export function composeOnto(source, stage, options) {
  if (options !== undefined && options !== null) validateObject(options, 'options');
  const signal = options?.signal ?? undefined;
  validateAbortSignal(signal);
  const composed = compose(source, stage);
  return signal ? addAbortSignal(signal, composed) : composed;
}
