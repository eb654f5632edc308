// `AbortController` and `AbortSignal`.

import { load, requireBuiltin } from 'native:loader';
import { INSPECT, defineInterface, showFields, unproxied } from '../internal/web-idl/interface.js';
import { EventTarget, defineEventHandler, kListenersChanged, targetState } from './event-target.js';
import { Event, trusted } from './event.js';

const CREATE = Symbol('create');

const errors = () => load('internal/errors.js');
const domException = (message, name) => new (load('internal/dom-exception.js').DOMException)(message, name);
const defaultReason = () => domException('This operation was aborted', 'AbortError');

/** Cancels the timer of a signal that nothing can observe any more. */
const unobserved = new FinalizationRegistry((cancel) => cancel());

/** Orders the making and the aborting of signals. */
let clock = 0;

let abortSignal;

/** The timer holds `link.weak`, and `link.pinned` as well while the signal has listeners or followers. */
function startTimer(link, delay) {
  const { setTimeout, clearTimeout } = requireBuiltin('timers');
  const timer = setTimeout(() => {
    const signal = link.weak.deref();
    if (signal) abortSignal(signal, domException('The operation was aborted due to timeout', 'TimeoutError'));
  }, delay).unref();
  return () => clearTimeout(timer);
}

export class AbortSignal extends EventTarget {
  #madeAt = ++clock;
  #abortedAt = Infinity;
  #reason;
  #hasListeners = false;
  /** For a result of `timeout`. */
  #timerLink;
  /** For a result of `any`: the signals that it follows, none of which is itself such a result. */
  #sources;
  /** The results of `any` that listen to this signal. The others ask when they are read, so they cost it nothing. */
  #followers;

  constructor(key = undefined) {
    if (key !== CREATE) throw errors().illegalConstructor();
    super();
    targetState(this).maxListeners = 0;
  }

  static {
    abortSignal = (signal, reason) => {
      if (signal.#isAborted()) return;
      const followers = [...(signal.#followers ?? [])].sort((a, b) => a.#madeAt - b.#madeAt);
      const affected = [signal, ...followers];
      // Every signal reads as aborted before any listener runs.
      for (const each of affected) each.#settle(reason);
      for (const each of affected) each.dispatchEvent(trusted(new Event('abort')));
    };
  }

  static #of(receiver) {
    return #madeAt in Object(receiver) ? receiver : unproxied(receiver);
  }

  #isAborted() {
    const first = this.#sources?.reduce((a, b) => (b.#abortedAt < a.#abortedAt ? b : a), this);
    if (first && first !== this) this.#settle(first.#reason);
    return this.#abortedAt !== Infinity;
  }

  #settle(reason) {
    this.#abortedAt = ++clock;
    this.#reason = reason;
    this.#follow(false);
    if (this.#timerLink) this.#timerLink.pinned = undefined;
    this.#timerLink = this.#sources = undefined;
  }

  #follow(isFollowing) {
    for (const source of this.#sources ?? []) {
      source.#followers ??= new Set();
      if (isFollowing) source.#followers.add(this);
      else source.#followers.delete(this);
      source.#pinIfObserved();
    }
  }

  #pinIfObserved() {
    if (this.#timerLink)
      this.#timerLink.pinned = this.#hasListeners || this.#followers?.size ? this : undefined;
  }

  [kListenersChanged](type, count) {
    const signal = AbortSignal.#of(this);
    if (type !== 'abort' || signal.#isAborted()) return;
    signal.#hasListeners = count > 0;
    signal.#follow(count > 0);
    signal.#pinIfObserved();
  }

  get aborted() {
    return AbortSignal.#of(this).#isAborted();
  }

  get reason() {
    const signal = AbortSignal.#of(this);
    return signal.#isAborted() ? signal.#reason : undefined;
  }

  throwIfAborted() {
    const signal = AbortSignal.#of(this);
    if (signal.#isAborted()) throw signal.#reason;
  }

  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(CREATE);
    signal.#settle(reason);
    return signal;
  }

  static timeout(delay) {
    load('internal/validators.js').validateUint32(delay, 'delay');
    const signal = new AbortSignal(CREATE);
    signal.#timerLink = { weak: new WeakRef(signal), pinned: undefined };
    unobserved.register(signal, startTimer(signal.#timerLink, delay));
    return signal;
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
      if (!(#madeAt in Object(signal)))
        throw errors().invalidArgType(`signals[${index}]`, 'AbortSignal', signal);
    }
    const first = given.find((signal) => signal.#isAborted());
    if (first) return AbortSignal.abort(first.#reason);
    const result = new AbortSignal(CREATE);
    result.#sources = [...new Set(given.flatMap((signal) => signal.#sources ?? signal))];
    return result;
  }

  [INSPECT](depth, options, inspect) {
    if (depth < 0) return '[AbortSignal]';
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
defineInterface(AbortSignal);
defineInterface(AbortController);
