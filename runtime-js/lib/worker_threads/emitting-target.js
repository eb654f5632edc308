// An `EventTarget` that also has the methods of an `EventEmitter`. Listeners added by those get a plain value.

import { load, requireBuiltin } from 'native:loader';
import { CustomEvent } from '../events/event.js';
import { EventTarget, listenersOf, targetState } from '../events/event-target.js';

/** What an event gives to emitter-style listeners in place of itself. */
const eventValues = new WeakMap();

/** For each wrapper around an emitter-style listener: that listener, and a function that gives it a value. */
const wrapped = new WeakMap();

export function addValueListener(target, type, listener, isOnce) {
  if (typeof listener !== 'function') {
    target.addEventListener(type, listener, { once: isOnce });
    return target;
  }
  if (wrapperOf(target, type, listener) !== undefined) return target;
  const give = (value) => {
    if (isOnce) target.removeEventListener(type, wrapper);
    return listener.call(target, value);
  };
  const wrapper = (event) => give(eventValues.has(event) ? eventValues.get(event) : event);
  wrapped.set(wrapper, { listener, give });
  target.addEventListener(type, wrapper);
  return target;
}

const wrapperOf = (target, type, listener) =>
  listenersOf(target, `${type}`).find((each) => wrapped.get(each)?.listener === listener);

/** If `type` has one listener and it is emitter-style, a function that calls it with no need for an event. */
export function soleValueListener(target, type) {
  const listeners = listenersOf(target, type);
  return listeners.length === 1 ? wrapped.get(listeners[0])?.give : undefined;
}

export function dispatchValue(target, event, value) {
  eventValues.set(event, value);
  target.dispatchEvent(event);
}

export class EmittingTarget extends EventTarget {
  on(type, listener) {
    return addValueListener(this, type, listener, false);
  }

  addListener(type, listener) {
    return addValueListener(this, type, listener, false);
  }

  once(type, listener) {
    return addValueListener(this, type, listener, true);
  }

  off(type, listener, options) {
    this.removeEventListener(type, wrapperOf(this, type, listener) ?? listener, options);
    return this;
  }

  removeListener(type, listener, options) {
    return this.off(type, listener, options);
  }

  removeAllListeners(type) {
    for (const name of type === undefined ? this.eventNames() : [`${type}`]) {
      for (const listener of listenersOf(this, name)) {
        this.removeEventListener(name, listener);
        this.removeEventListener(name, listener, true);
      }
    }
    return this;
  }

  emit(type, value) {
    load('internal/validators.js').validateString(type, 'type');
    const hadListeners = this.listenerCount(type) > 0;
    const event = type.startsWith('message')
      ? new (load('worker_threads/message-event.js').MessageEvent)(type, { data: value })
      : new CustomEvent(type, { detail: value });
    dispatchValue(this, event, value);
    return hadListeners;
  }

  eventNames() {
    return [...targetState(this).types.keys()];
  }

  listenerCount(type) {
    return listenersOf(this, `${type}`).length;
  }

  setMaxListeners(count) {
    requireBuiltin('events').setMaxListeners(count, this);
    return this;
  }

  getMaxListeners() {
    return targetState(this).maxListeners ?? requireBuiltin('events').defaultMaxListeners;
  }
}
