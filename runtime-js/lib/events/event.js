// `Event` and `CustomEvent`. There is no tree of targets, so an event is only ever at its target.

import { load } from 'native:loader';
import { INSPECT, defineConstants, defineInterface, showFields } from '../internal/web-idl/interface.js';

const NONE = 0;
const AT_TARGET = 2;

const errors = () => load('internal/errors.js');

/** The state of an event, which a target changes as it dispatches it; `undefined` for anything else. */
export let eventState;

function stateOf(event) {
  const state = eventState(event);
  if (state === undefined) throw errors().invalidThis('Event');
  return state;
}

export class Event {
  #state;

  static {
    eventState = (value) =>
      typeof value === 'object' && value !== null && #state in value ? value.#state : undefined;
  }

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw errors().missingArgs('type');
    if (options !== undefined && Object(options) !== options && options !== null) {
      throw errors().invalidArgType('options', 'Object', options);
    }
    this.#state = {
      type: `${type}`,
      bubbles: Boolean(options?.bubbles),
      cancelable: Boolean(options?.cancelable),
      composed: Boolean(options?.composed),
      timeStamp: process.uptime() * 1000,
      target: null,
      isTrusted: false,
      isDispatching: false,
      isInPassiveListener: false,
      isCanceled: false,
      isStopped: false,
      skipsListeners: false,
    };
  }

  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw errors().missingArgs('type');
    const state = stateOf(this);
    if (!state.isDispatching)
      Object.assign(state, { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }

  stopImmediatePropagation() {
    Object.assign(stateOf(this), { isStopped: true, skipsListeners: true });
  }

  stopPropagation() {
    stateOf(this).isStopped = true;
  }

  preventDefault() {
    const state = stateOf(this);
    if (state.cancelable && !state.isInPassiveListener) state.isCanceled = true;
  }

  composedPath() {
    const state = stateOf(this);
    return state.isDispatching ? [state.target] : [];
  }

  get type() {
    return stateOf(this).type;
  }
  get target() {
    return stateOf(this).target;
  }
  get srcElement() {
    return stateOf(this).target;
  }
  get currentTarget() {
    return stateOf(this).isDispatching ? this.#state.target : null;
  }
  get eventPhase() {
    return stateOf(this).isDispatching ? AT_TARGET : NONE;
  }
  get bubbles() {
    return stateOf(this).bubbles;
  }
  get cancelable() {
    return stateOf(this).cancelable;
  }
  get composed() {
    return stateOf(this).composed;
  }
  get defaultPrevented() {
    return stateOf(this).isCanceled;
  }
  get returnValue() {
    return !stateOf(this).isCanceled;
  }
  get timeStamp() {
    return stateOf(this).timeStamp;
  }
  get isTrusted() {
    return stateOf(this).isTrusted;
  }
  get cancelBubble() {
    return stateOf(this).isStopped;
  }
  set cancelBubble(value) {
    stateOf(this).isStopped ||= Boolean(value);
  }

  [INSPECT](depth, options, inspect) {
    const { type, isCanceled, cancelable, timeStamp } = stateOf(this);
    if (depth < 0) return this.constructor.name;
    return showFields(
      this,
      { type, defaultPrevented: isCanceled, cancelable, timeStamp },
      depth,
      options,
      inspect,
    );
  }
}

export class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw errors().missingArgs('type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    if (!(#detail in Object(this))) throw errors().invalidThis('CustomEvent');
    return this.#detail;
  }
}

defineInterface(Event);
defineInterface(CustomEvent);
defineConstants(
  Event,
  ['NONE', 'CAPTURING_PHASE', 'AT_TARGET', 'BUBBLING_PHASE'].map((name, phase) => [name, phase]),
);

/** Marks an event as one that the runtime made. */
export function trusted(event) {
  stateOf(event).isTrusted = true;
  return event;
}
