// The functions of `node:events` that work on emitters and event targets alike.

import { load, requireBuiltin } from 'native:loader';
import { abortError, invalidArgType } from '../internal/errors.js';
import {
  validateAbortSignal,
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
} from '../internal/validators.js';

const targets = () => load('events/event-target.js');
const notAnEmitter = (name, value) => invalidArgType(name, ['EventEmitter', 'EventTarget'], value);

/** Adds a listener, and returns the function that removes it. */
function listen(source, name, listener, { once = false } = {}) {
  if (typeof source.on === 'function') {
    source[once ? 'once' : 'on'](name, listener);
    return () => source.removeListener?.(name, listener);
  }
  if (typeof source.addEventListener !== 'function') throw invalidArgType('emitter', 'EventEmitter', source);
  source.addEventListener(name, listener, { once });
  return () => source.removeEventListener(name, listener);
}

/** Calls `listener` when `signal` aborts, even if another listener stops the event. The result's `dispose` removes it. */
export function addAbortListener(signal, listener) {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateFunction(listener, 'listener');
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener('abort', listener, { once: true, [targets().kUnstoppable]: true });
  return { __proto__: null, [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

/** Reports the source's `'error'` and the signal's abort to `fail`. Returns the functions that stop that. */
function watchFailures(source, name, signal, fail) {
  const stops = [];
  if (name !== 'error' && typeof source.on === 'function') stops.push(listen(source, 'error', fail));
  if (signal) stops.push(addAbortListener(signal, () => fail(abortError(signal)))[Symbol.dispose]);
  return stops;
}

function signalOf(options) {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal);
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

export async function once(source, name, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const finish = (settle, outcome) => {
      for (const stop of stops) stop();
      settle(outcome);
    };
    const stops = [
      listen(source, name, (...args) => finish(resolve, args), { once: true }),
      ...watchFailures(source, name, signal, (error) => finish(reject, error)),
    ];
  });
}

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

export function on(source, name, options = {}) {
  const signal = signalOf(options);
  const highWaterMark = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const lowWaterMark = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(highWaterMark, 'options.highWaterMark', 1);
  validateInteger(lowWaterMark, 'options.lowWaterMark', 1);

  // Two stacks make a queue whose ends both take constant time.
  let arrived = [];
  let ready = [];
  const readers = [];
  let failure;
  let isPaused = false;
  let isClosed = false;
  const backlog = () => arrived.length + ready.length;

  function receive(...args) {
    if (readers.length > 0) return readers.shift().resolve({ value: args, done: false });
    arrived.push(args);
    if (isPaused || backlog() <= highWaterMark) return;
    isPaused = true;
    source.pause();
  }

  function take() {
    if (ready.length === 0) [ready, arrived] = [arrived.reverse(), []];
    const value = ready.pop();
    if (isPaused && !isClosed && backlog() < lowWaterMark) {
      isPaused = false;
      source.resume();
    }
    return { value, done: false };
  }

  function close() {
    for (const stop of stops.splice(0)) stop();
    isClosed = true;
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }

  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    close();
  }

  const stops = [
    listen(source, name, receive),
    ...watchFailures(source, name, signal, fail),
    ...(options.close ?? []).map((event) => listen(source, event, close)),
  ];

  return {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (backlog() > 0) return Promise.resolve(take());
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      return isClosed ? close() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
    },
    return: close,
    [Symbol.for('nodejs.watermarkData')]: {
      high: highWaterMark,
      low: lowWaterMark,
      get size() {
        return backlog();
      },
      get isPaused() {
        return isPaused;
      },
    },
    throw(error) {
      if (!(error instanceof Error)) throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  };
}

export function getEventListeners(source, name) {
  if (typeof source.listeners === 'function') return source.listeners(name);
  if (targets().targetState(source)) return targets().listenersOf(source, name);
  throw notAnEmitter('emitter', source);
}

export function listenerCount(source, name) {
  return typeof source.listenerCount === 'function'
    ? source.listenerCount(name)
    : getEventListeners(source, name).length;
}

export function getMaxListeners(source) {
  if (typeof source?.getMaxListeners === 'function') return source.getMaxListeners();
  const state = targets().targetState(source);
  if (state === undefined) throw notAnEmitter('emitter', source);
  return state.maxListeners ?? requireBuiltin('events').defaultMaxListeners;
}

export function setMaxListeners(limit = requireBuiltin('events').defaultMaxListeners, ...sources) {
  validateNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) requireBuiltin('events').defaultMaxListeners = limit;
  for (const source of sources) {
    const state = targets().targetState(source);
    if (state) state.maxListeners = limit;
    else if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(limit);
    else throw notAnEmitter('eventTargets', source);
  }
}
