// The parts of EventEmitter that do not run for each event.

import { defaultMaxListeners, noticeRejections } from 'native:events';
import { load } from 'native:loader';
import { process } from 'native:process';
import { codedError } from '../internal/errors.js';
import { validateBoolean, validateNumber } from '../internal/validators.js';

const CAPTURES = Symbol('kCapture');
const inspect = (value, options) => load('util/inspect/index.js').inspect(value, options);

export function setMaxListeners(count) {
  validateNumber(count, 'setMaxListeners', 0);
  this._maxListeners = count;
  return this;
}

export function getMaxListeners() {
  return this._maxListeners ?? defaultMaxListeners();
}

function entriesOf(emitter, name) {
  const entry = emitter._events?.[name];
  if (entry === undefined) return [];
  return typeof entry === 'function' ? [entry] : [...entry];
}

export function rawListeners(name) {
  return entriesOf(this, name);
}

export function listeners(name) {
  return entriesOf(this, name).map((listener) => listener.listener ?? listener);
}

export function eventNames() {
  const table = this._events;
  return this._eventsCount > 0 ? Reflect.ownKeys(table).filter((name) => table[name] !== undefined) : [];
}

export function removeAllListeners(...names) {
  const table = this._events;
  if (table === undefined) return this;
  const isAnnounced = table.removeListener !== undefined;
  if (names.length === 0) {
    if (isAnnounced) {
      // These listeners go last, so that they hear of all the others.
      const others = Reflect.ownKeys(table).filter((name) => name !== 'removeListener');
      for (const name of [...others, 'removeListener']) this.removeAllListeners(name);
    }
    this._events = Object.create(null);
    this._eventsCount = 0;
  } else if (isAnnounced) {
    for (const listener of entriesOf(this, names[0]).reverse()) this.removeListener(names[0], listener);
  } else if (table[names[0]] !== undefined) {
    delete table[names[0]];
    this._eventsCount -= 1;
  }
  return this;
}

/** An 'error' event has no listener. */
export function throwUnhandled(error) {
  if (error instanceof Error) throw error;
  let shown;
  try {
    shown = inspect(error);
  } catch {
    shown = error;
  }
  throw codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`, { context: error });
}

export function warnOfLeak(emitter, type, list, limit) {
  if (list.warned) return;
  list.warned = true;
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${list.length} ${String(type)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
  );
  process.emitWarning(
    Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type, count: list.length }),
  );
}

export let capturesByDefault = false;

export function setCaptureByDefault(value) {
  validateBoolean(value, 'EventEmitter.captureRejections');
  capturesByDefault = value;
  noticeRejections();
}

/** Called as an emitter is made, with its `captureRejections` option. */
export function chooseCapture(emitter, option) {
  if (option) validateBoolean(option, 'options.captureRejections');
  if (!option && !capturesByDefault) return;
  emitter[CAPTURES] = true;
  noticeRejections();
}

function reportRejection(emitter, error, name, args) {
  const handler = emitter[Symbol.for('nodejs.rejection')];
  if (typeof handler === 'function') return handler.call(emitter, error, name, ...args);
  // An 'error' listener that rejects too must not start the round again.
  emitter[CAPTURES] = false;
  try {
    emitter.emit('error', error);
  } finally {
    emitter[CAPTURES] = true;
  }
}

/** Called with what a listener returned. */
export function captureRejection(emitter, result, name, ...args) {
  // An emitter whose constructor never ran has made no choice, and follows the default.
  if (!(emitter[CAPTURES] ?? (capturesByDefault && !Object.hasOwn(emitter, '_maxListeners')))) return;
  try {
    const { then } = result;
    if (typeof then !== 'function') return;
    // On a tick, so that a throw there is an uncaught error and not one more rejection.
    then.call(result, undefined, (error) => process.nextTick(reportRejection, emitter, error, name, args));
  } catch (error) {
    emitter.emit('error', error);
  }
}
