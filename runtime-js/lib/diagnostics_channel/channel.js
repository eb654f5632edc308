// Named channels, with their subscribers and stores.

import { disableShortcut } from 'native:console';
import { invalidArgType } from '../internal/errors.js';
import { validateFunction } from '../internal/validators.js';
import { activeChannels } from './active.js';

/** Weak, so that a channel that nobody holds or listens to can go. */
const registry = new Map();
const collected = new FinalizationRegistry((name) => {
  if (registry.get(name)?.deref() === undefined) registry.delete(name);
});

/** Most programs never subscribe. Code that runs for each request tests this before it asks a channel. */
export let wasAnyActive = false;

/** A fault in a subscriber must not reach the code that publishes. */
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

export class Channel {
  /** Replaced and never changed, so that a subscriber may unsubscribe during a message. */
  #subscribers = [];
  #stores = new Map();
  #isActive = false;

  constructor(name) {
    this.name = name;
    registry.set(name, new WeakRef(this));
    collected.register(this, name);
  }

  get hasSubscribers() {
    return this.#isActive;
  }

  #updateActivity() {
    this.#isActive = this.#subscribers.length > 0 || this.#stores.size > 0;
    if (this.#isActive) activeChannels.set(this.name, this);
    else activeChannels.delete(this.name);
    wasAnyActive ||= this.#isActive;
    if (typeof this.name === 'string' && this.name.startsWith('console.')) disableShortcut();
  }

  subscribe(subscription) {
    validateFunction(subscription, 'subscription');
    this.#subscribers = [...this.#subscribers, subscription];
    this.#updateActivity();
  }

  unsubscribe(subscription) {
    const index = this.#subscribers.indexOf(subscription);
    if (index === -1) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#updateActivity();
    return true;
  }

  bindStore(store, transform = (message) => message) {
    this.#stores.set(store, transform);
    this.#updateActivity();
  }

  unbindStore(store) {
    const wasBound = this.#stores.delete(store);
    this.#updateActivity();
    return wasBound;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  runStores(message, fn, thisArg, ...args) {
    const stores = [...this.#stores];
    const enter = (remaining) => {
      if (remaining === 0) {
        this.publish(message);
        return Reflect.apply(fn, thisArg, args);
      }
      const [store, transform] = stores[remaining - 1];
      let value;
      try {
        value = transform(message);
      } catch (error) {
        throwLater(error);
        return enter(remaining - 1);
      }
      return store.run(value, () => enter(remaining - 1));
    };
    return enter(stores.length);
  }
}

export function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol')
    throw invalidArgType('channel', ['string', 'symbol'], name);
  return registry.get(name)?.deref() ?? new Channel(name);
}
