// The iterator helpers of Readable: `map`, `filter`, `reduce` and the rest.

import { load } from 'native:loader';
import { AbortError, abortError, codedError, outOfRange } from '../internal/errors.js';
import {
  validateAbortSignal,
  validateFunction,
  validateInteger,
  validateObject,
} from '../internal/validators.js';
import { finished } from './finished.js';
import { Readable } from './readable.js';

/** What a mapper returns to produce nothing. */
const SKIP = Symbol('skip');

function signalOf(options) {
  if (options === undefined || options === null) return undefined;
  validateObject(options, 'options');
  validateAbortSignal(options.signal ?? undefined);
  return options.signal ?? undefined;
}

function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal);
}

/** A place where one task waits until another tells it to look again. */
class Turnstile {
  #release;

  wait() {
    return new Promise((resolve) => {
      this.#release = resolve;
    });
  }

  open() {
    this.#release?.();
  }
}

/** Runs at most `concurrency` calls at once, keeps at most `capacity` results, and yields them in order. */
async function* mapInOrder(source, mapper, outerSignal, concurrency, capacity) {
  const signal = load('events/abort.js').AbortSignal.any(outerSignal ? [outerSignal] : []);
  const results = [];
  const producer = new Turnstile();
  const consumer = new Turnstile();
  let running = 0;
  let stopped = false;
  let exhausted = false;

  const isFull = () => running >= concurrency || results.length >= capacity;
  const onSettled = () => {
    running--;
    if (!isFull()) producer.open();
  };
  const onFailed = () => {
    stopped = true;
    onSettled();
  };
  const enqueue = (result) => {
    running++;
    result.then(onSettled, onFailed);
    results.push(result);
    consumer.open();
  };

  async function produce() {
    try {
      for await (const chunk of source) {
        if (stopped) return;
        if (signal.aborted) throw new AbortError();
        try {
          enqueue(Promise.resolve(mapper(chunk, { signal })));
        } catch (error) {
          enqueue(Promise.reject(error));
        }
        if (!stopped && isFull()) await producer.wait();
      }
    } catch (error) {
      enqueue(Promise.reject(error));
    } finally {
      exhausted = true;
      consumer.open();
    }
  }

  produce();
  try {
    while (results.length > 0 || !exhausted) {
      if (results.length === 0) {
        await consumer.wait();
        continue;
      }
      const value = await results[0];
      if (signal.aborted) throw new AbortError();
      if (value !== SKIP) yield value;
      results.shift();
      if (!isFull()) producer.open();
    }
  } finally {
    stopped = true;
    producer.open();
  }
}

function mapped(source, mapper, options) {
  validateFunction(mapper, 'fn');
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  validateInteger(concurrency, 'options.concurrency', 1);
  const spare = Math.floor(options?.highWaterMark ?? concurrency - 1);
  validateInteger(spare, 'options.highWaterMark', 0);
  return mapInOrder(source, mapper, signal, concurrency, concurrency + spare);
}

function filtered(source, predicate, options) {
  validateFunction(predicate, 'fn');
  return mapped(
    source,
    async (chunk, context) => ((await predicate(chunk, context)) ? chunk : SKIP),
    options,
  );
}

function toCount(value) {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

async function* flatten(iterables) {
  for await (const iterable of iterables) yield* iterable;
}

async function* slice(source, start, end, signal) {
  throwIfAborted(signal);
  let index = 0;
  for await (const chunk of source) {
    throwIfAborted(signal);
    if (index >= start && index < end) yield chunk;
    // Stopping here, and not at the next chunk, spares a wait for data that nobody wants.
    if (++index >= end) return;
  }
}

export const map = (source, mapper, options) => Readable.from(mapped(source, mapper, options));

export const filter = (source, predicate, options) => Readable.from(filtered(source, predicate, options));

export const flatMap = (source, mapper, options) => Readable.from(flatten(mapped(source, mapper, options)));

export function drop(source, count, options) {
  const signal = signalOf(options);
  return Readable.from(slice(source, toCount(count), Infinity, signal));
}

export function take(source, count, options) {
  const signal = signalOf(options);
  return Readable.from(slice(source, 0, toCount(count), signal));
}

export async function forEach(source, action, options) {
  validateFunction(action, 'fn');
  const actAndSkip = async (chunk, context) => {
    await action(chunk, context);
    return SKIP;
  };
  await mapped(source, actAndSkip, options).next();
}

export async function find(source, predicate, options) {
  for await (const match of filtered(source, predicate, options)) return match;
}

export async function some(source, predicate, options) {
  for await (const _match of filtered(source, predicate, options)) return true;
  return false;
}

export async function every(source, predicate, options) {
  validateFunction(predicate, 'fn');
  return !(await some(source, async (chunk, context) => !(await predicate(chunk, context)), options));
}

export async function reduce(source, reducer, ...rest) {
  validateFunction(reducer, 'reducer');
  let [total, options] = rest;
  let hasTotal = rest.length > 0;
  const signal = signalOf(options);
  if (signal?.aborted) {
    const error = abortError(signal);
    await new Promise((resolve) => finished(source.destroy(error), resolve));
    throw error;
  }
  const controller = new (load('events/abort.js').AbortController)();
  const subscription = signal && load('events/helpers.js').addAbortListener(signal, () => controller.abort());
  try {
    for await (const chunk of source) {
      throwIfAborted(signal);
      total = hasTotal ? await reducer(total, chunk, { signal: controller.signal }) : chunk;
      hasTotal = true;
    }
  } finally {
    subscription?.[Symbol.dispose]();
    controller.abort();
  }
  if (hasTotal) return total;
  throw codedError(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
}

export async function toArray(source, options) {
  const signal = signalOf(options);
  const chunks = [];
  for await (const chunk of source) {
    throwIfAborted(signal);
    chunks.push(chunk);
  }
  return chunks;
}
