// `AbortController` and `AbortSignal`.

import { load, requireBuiltin } from 'native:loader';
import { INSPECT, exposeInterface, showFields, unproxied } from '../internal/web-idl.js';
import { EventTarget, defineEventHandler, kListenersChanged, targetState } from './event-target.js';
import { Event, trusted } from './event.js';

const CREATE = Symbol('create');

const errors = () => load('internal/errors.js');
const domException = (message, name) => new (load('internal/dom-exception.js').DOMException)(message, name);
const defaultReason = () => domException('This operation was aborted', 'AbortError');

/** Undoes what was set up to abort a signal, once nothing can observe that signal. */
const unobserved = new FinalizationRegistry((cleanUp) => cleanUp());

/**
 * How a timer or another signal refers to the signal that it will abort: weakly, so that a long-lived source does not
 * keep every signal that was derived from it, except while the signal has a listener.
 */
class Link {
  constructor(signal) {
    this.weak = new WeakRef(signal);
    this.pinned = undefined;
  }
}

let abortSignal;

function startTimer(link, delay) {
  const { setTimeout, clearTimeout } = requireBuiltin('timers');
  const timer = setTimeout(() => {
    const signal = link.weak.deref();
    if (signal) abortSignal(signal, domException('The operation was aborted due to timeout', 'TimeoutError'));
  }, delay).unref();
  return () => clearTimeout(timer);
}

/** `unobserved` keeps the result until the signal is collected, so it must not lead to a link that pins the signal. */
const unlinker = (weakLink, weakLists) => () => {
  for (const list of weakLists) list.deref()?.delete(weakLink.deref());
};

export class AbortSignal extends EventTarget {
  #aborted = false;
  #reason;
  #link;
  /** For a result of `any`: the signals that it follows, none of which is itself such a result. */
  #sources;
  /** Links to the results of `any` that follow this signal. */
  #followers;
  #detach;

  constructor(key = undefined) {
    if (key !== CREATE) throw errors().illegalConstructor();
    super();
    targetState(this).maxListeners = 0;
  }

  static {
    abortSignal = (signal, reason) => {
      if (signal.#aborted) return;
      const followers = Array.from(signal.#followers ?? [], (link) => link.weak.deref());
      const affected = [
        signal,
        ...followers.filter((follower) => follower !== undefined && !follower.#aborted),
      ];
      // Every signal reads as aborted before any listener runs.
      for (const each of affected) each.#settle(reason);
      for (const each of affected) each.dispatchEvent(trusted(new Event('abort')));
    };
  }

  static #of(receiver) {
    return #aborted in Object(receiver) ? receiver : unproxied(receiver);
  }

  #settle(reason) {
    this.#aborted = true;
    this.#reason = reason;
    this.#detach?.();
    if (this.#link) this.#link.pinned = undefined;
    this.#link = this.#sources = undefined;
  }

  #attach(connect) {
    this.#link = new Link(this);
    this.#detach = connect(this.#link);
    unobserved.register(this, this.#detach);
    return this;
  }

  [kListenersChanged](type, count) {
    const signal = AbortSignal.#of(this);
    if (type === 'abort' && signal.#link)
      signal.#link.pinned = count > 0 || signal.#followers ? signal : undefined;
  }

  get aborted() {
    return AbortSignal.#of(this).#aborted;
  }

  get reason() {
    return AbortSignal.#of(this).#reason;
  }

  throwIfAborted() {
    const signal = AbortSignal.#of(this);
    if (signal.#aborted) throw signal.#reason;
  }

  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(CREATE);
    signal.#settle(reason);
    return signal;
  }

  static timeout(delay) {
    load('internal/validators.js').validateUint32(delay, 'delay');
    return new AbortSignal(CREATE).#attach((link) => startTimer(link, delay));
  }

  static any(signals) {
    if (Object(signals) !== signals || typeof signals[Symbol.iterator] !== 'function') {
      throw errors().codedError(
        TypeError,
        'ERR_INVALID_ARG_TYPE',
        'signals can not be converted to sequence.',
      );
    }
    const given = Array.from(signals, unproxied);
    for (const [index, signal] of given.entries()) {
      if (!(#aborted in Object(signal)))
        throw errors().invalidArgType(`signals[${index}]`, 'AbortSignal', signal);
    }
    const first = given.find((signal) => signal.#aborted);
    if (first) return AbortSignal.abort(first.#reason);
    const result = new AbortSignal(CREATE);
    result.#sources = [...new Set(given.flatMap((signal) => signal.#sources ?? signal))];
    return result.#attach((link) => {
      for (const source of result.#sources) source.#follow(link);
      return unlinker(
        new WeakRef(link),
        result.#sources.map((source) => new WeakRef(source.#followers)),
      );
    });
  }

  #follow(link) {
    this.#followers ??= new Set();
    this.#followers.add(link);
    // A timeout has to fire for its followers even when nothing else holds it.
    if (this.#link) this.#link.pinned = this;
  }

  [INSPECT](depth, options, inspect) {
    return showFields(this, { aborted: this.aborted }, depth, options, inspect);
  }
}

export class AbortController {
  #signal = new AbortSignal(CREATE);

  get signal() {
    return this.#signal;
  }

  abort(reason = undefined) {
    const signal = this.#signal;
    if (!signal.aborted) abortSignal(signal, reason === undefined ? defaultReason() : reason);
  }

  [INSPECT](depth, options, inspect) {
    return showFields(this, { signal: this.#signal }, depth === null ? null : depth - 1, options, inspect);
  }
}

defineEventHandler(AbortSignal.prototype, 'abort');
exposeInterface(AbortSignal);
exposeInterface(AbortController);
