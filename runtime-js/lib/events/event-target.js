// `EventTarget`

import { load, requireBuiltin } from 'native:loader';
import { INSPECT, defineInterface, showFields, unproxied } from '../internal/web-idl/interface.js';
import { eventState } from './event.js';

/** A target's method of this name is called with `(type, count)` after a listener is added or removed. */
export const kListenersChanged = Symbol('listenersChanged');

/** A target that was not made by the constructor has a method of this name, which gives its state. */
export const kLateState = Symbol('lateState');

/** An option of `addEventListener` for the runtime's clean-up, which `stopImmediatePropagation` must not skip. */
export const kUnstoppable = Symbol('unstoppable');

const errors = () => load('internal/errors.js');
const inspect = (value, options) => load('util/inspect/index.js').inspect(value, options);

/** The listeners and limits of a target; `undefined` for anything else. */
export let targetState;

function stateOf(target) {
  const state = targetState(target);
  if (state === undefined) throw errors().invalidThis('EventTarget');
  return state;
}

function warn(name, message, details) {
  process.emitWarning(Object.assign(new Error(message), { name }, details));
}

function isListener(listener) {
  if (Object(listener) === listener) return true;
  if (listener === null || listener === undefined) return false;
  throw errors().invalidArgType('listener', 'EventListener', listener);
}

function readOptions(options) {
  if (typeof options === 'boolean') return { capture: options };
  if (options === undefined || options === null) return { capture: false };
  if (Object(options) !== options) throw errors().invalidArgType('options', 'Object', options);
  const { capture, once, passive, signal } = options;
  if (signal !== undefined) load('internal/validators.js').validateAbortSignal(signal);
  return {
    capture: Boolean(capture),
    once,
    passive: Boolean(passive),
    signal,
    unstoppable: options[kUnstoppable],
  };
}

/** The listeners of one type of event, in order, each found in constant time. */
class Listeners {
  entries = new Set();
  hasWarned = false;
  #bubbling = new Map();
  #capturing;

  index(capture) {
    if (!capture) return this.#bubbling;
    this.#capturing ??= new Map();
    return this.#capturing;
  }
}

function checkForLeak(target, state, type, listeners) {
  const count = listeners.entries.size;
  if (count === 1 || listeners.hasWarned || state.maxListeners === 0) return;
  const limit = state.maxListeners ?? requireBuiltin('events').defaultMaxListeners;
  if (limit === 0 || count <= limit) return;
  listeners.hasWarned = true;
  const found = `${count} ${type} listeners added to ${inspect(target, { depth: -1 })}`;
  const advice = `MaxListeners is ${limit}. Use events.setMaxListeners() to increase limit`;
  warn('MaxListenersExceededWarning', `Possible EventTarget memory leak detected. ${found}. ${advice}`, {
    target,
    type,
    count,
  });
}

function remove(target, type, callback, capture) {
  const { types } = targetState(target);
  const listeners = types.get(type);
  const entry = listeners?.index(capture).get(callback);
  if (entry === undefined) return;
  listeners.index(capture).delete(callback);
  listeners.entries.delete(entry);
  if (listeners.entries.size === 0) types.delete(type);
  entry.signal?.removeEventListener('abort', entry.onAbort);
  target[kListenersChanged]?.(type, listeners.entries.size);
}

/** What a listener throws is an uncaught exception, and does not stop the others. */
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

function invoke(target, callback, event) {
  try {
    const result =
      typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent?.(event);
    if (typeof result?.then === 'function') result.then(undefined, throwLater);
  } catch (error) {
    throwLater(error);
  }
}

export const createTargetState = () => ({ types: new Map(), handlers: undefined, maxListeners: undefined });

export class EventTarget {
  #state = createTargetState();

  static {
    targetState = (value) => {
      const target = Object(#state in Object(value) ? value : unproxied(value));
      return #state in target ? target.#state : target[kLateState]?.();
    };
  }

  addEventListener(type, callback, options = undefined) {
    const state = stateOf(this);
    if (arguments.length < 2) throw errors().missingArgs('type', 'listener');
    const entry = readOptions(options);
    const name = `${type}`;
    if (!isListener(callback)) {
      const message = `addEventListener called with ${callback} which has no effect.`;
      warn('AddEventListenerArgumentTypeWarning', message, { target: this, type });
      return;
    }
    if (entry.signal?.aborted) return;
    if (!state.types.has(name)) state.types.set(name, new Listeners());
    const listeners = state.types.get(name);
    if (listeners.index(entry.capture).has(callback)) return;
    entry.callback = callback;
    listeners.index(entry.capture).set(callback, entry);
    listeners.entries.add(entry);
    if (entry.signal !== undefined) {
      entry.onAbort = () => remove(this, name, callback, entry.capture);
      entry.signal.addEventListener('abort', entry.onAbort, { [kUnstoppable]: true });
    }
    checkForLeak(this, state, name, listeners);
    this[kListenersChanged]?.(name, listeners.entries.size);
  }

  removeEventListener(type, callback, options = undefined) {
    stateOf(this);
    if (arguments.length < 2) throw errors().missingArgs('type', 'listener');
    if (isListener(callback))
      remove(this, `${type}`, callback, options === true || Boolean(options?.capture));
  }

  dispatchEvent(event) {
    const { types } = stateOf(this);
    if (arguments.length === 0) throw errors().missingArgs('event');
    const state = eventState(event);
    if (state === undefined) throw errors().invalidArgType('event', 'Event', event);
    if (state.isDispatching) {
      throw errors().codedError(
        Error,
        'ERR_EVENT_RECURSION',
        `The event "${state.type}" is already being dispatched`,
      );
    }
    state.target = this;
    const entries = types.get(state.type)?.entries;
    if (entries === undefined) return !state.isCanceled;
    state.isDispatching = true;
    for (const entry of [...entries]) {
      if (!entries.has(entry) || (state.skipsListeners && !entry.unstoppable)) continue;
      if (entry.once) remove(this, state.type, entry.callback, entry.capture);
      state.isInPassiveListener = entry.passive;
      invoke(this, entry.callback, event);
    }
    state.isInPassiveListener = false;
    state.isDispatching = false;
    return !state.isCanceled;
  }

  [INSPECT](depth, options, show) {
    return depth < 0 ? this.constructor.name : showFields(this, {}, depth, options, show);
  }
}

defineInterface(EventTarget);

/** The callbacks that listen to `type` on `target`, in order. */
export const listenersOf = (target, type) =>
  Array.from(stateOf(target).types.get(type)?.entries ?? [], (entry) => entry.callback);

/** Gives `prototype` the property `on<type>`. A new handler keeps the place of the one that it replaces. */
export function defineEventHandler(prototype, type) {
  Object.defineProperty(prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      return stateOf(this).handlers?.get(type)?.handler ?? null;
    },
    set(handler) {
      const state = stateOf(this);
      state.handlers ??= new Map();
      let slot = state.handlers.get(type);
      if (typeof handler !== 'function') {
        if (state.handlers.delete(type)) remove(this, type, slot.listener, false);
        return;
      }
      if (slot === undefined) {
        slot = { listener: (event) => slot.handler.call(this, event) };
        state.handlers.set(type, slot);
        this.addEventListener(type, slot.listener);
      }
      slot.handler = handler;
    },
  });
}
