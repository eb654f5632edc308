// `async_hooks.createHook`: passes each event of a resource to the hooks that are enabled.

import { setHooks } from 'native:async_context';
import { runtimeOptions } from 'native:options';
import { process } from 'native:process';
import { codedError, invalidArgValue } from '../internal/errors.js';
import { validateBoolean } from '../internal/validators.js';
import { exposeRefState } from '../internal/insides/timer-symbols.js';
import { trackPromises } from './promises.js';

/** @typedef {'init' | 'before' | 'after' | 'destroy' | 'promiseResolve'} EventName */
/** @typedef {Partial<Record<EventName, Function>> & { hook: AsyncHook, seesPromises: boolean }} Listener */

/** @type {EventName[]} */
const EVENTS = ['init', 'before', 'after', 'destroy', 'promiseResolve'];

/** @type {Set<Listener>} */
const enabled = new Set();
/** Those that events reach. A change made inside a hook waits until the outermost event is over. */
let listeners = [];
let depth = 0;
let isStale = false;

/**
 * No listener may handle it, since the program's record of its resources is no longer right.
 * @param {unknown} error
 */
function crash(error) {
  process._rawDebug('%s', typeof error?.stack === 'string' ? error.stack : new Error(String(error)).stack);
  if (runtimeOptions.errors.abortOnUncaughtException) process.abort();
  process.exit(1);
}

/**
 * @param {EventName} event
 * @returns {(...args: unknown[]) => void}
 */
const emitterOf =
  (event) =>
  (...args) => {
    const isPromiseInit = args[1] === 'PROMISE';
    if (args[1] === 'Timeout' && typeof args[3]?.hasRef === 'function') exposeRefState(args[3]);
    depth++;
    try {
      for (let index = 0; index < listeners.length; index++) {
        const listener = listeners[index];
        if (listener[event] && (listener.seesPromises || !isPromiseInit))
          Reflect.apply(listener[event], listener.hook, args);
      }
    } catch (error) {
      crash(error);
    } finally {
      if (--depth === 0 && isStale) update();
    }
  };

const emitters = EVENTS.map(emitterOf);

function update() {
  isStale = depth > 0;
  if (isStale) return;
  listeners = [...enabled];
  const [init, before, after, destroy, promiseResolve] = EVENTS.map((event, index) =>
    listeners.some((listener) => listener[event]) ? emitters[index] : undefined,
  );
  setHooks(init, before, after, destroy);
  const isWanted = listeners.some((listener) => listener.seesPromises);
  trackPromises(
    isWanted ? { wantsInit: Boolean(init), wantsDestroy: Boolean(destroy), promiseResolve } : undefined,
  );
}

export class AsyncHook {
  /** @type {Listener} */
  #listener;

  /** @param {Partial<Record<EventName, Function>> & { trackPromises?: boolean }} callbacks */
  constructor({ init, before, after, destroy, promiseResolve, trackPromises: seesPromises = true }) {
    this.#listener = { init, before, after, destroy, promiseResolve, hook: this, seesPromises };
    for (const event of EVENTS) {
      const callback = this.#listener[event];
      if (callback !== undefined && typeof callback !== 'function') {
        throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${event} must be a function`);
      }
    }
    validateBoolean(seesPromises, 'trackPromises');
    if (promiseResolve && !seesPromises) {
      throw invalidArgValue('trackPromises', false, 'must not be false when promiseResolve is enabled');
    }
  }

  enable() {
    if (EVENTS.some((event) => this.#listener[event])) enabled.add(this.#listener);
    update();
    return this;
  }

  disable() {
    enabled.delete(this.#listener);
    update();
    return this;
  }
}
