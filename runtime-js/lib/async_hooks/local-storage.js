// A frame is a Map from each storage to its store. It never changes once it is current, so that
// whatever has captured it keeps what it saw.

import { currentFrame, setFrame } from 'native:async_context';
import { validateObject } from '../internal/validators.js';
import { AsyncResource } from './resource.js';

export class AsyncLocalStorage {
  #defaultValue;
  #name;

  constructor(options = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  static bind(fn) {
    return AsyncResource.bind(fn);
  }

  static snapshot() {
    return AsyncResource.bind((fn, ...args) => fn(...args));
  }

  get name() {
    return this.#name;
  }

  getStore() {
    const frame = currentFrame();
    return frame?.has(this) ? frame.get(this) : this.#defaultValue;
  }

  enterWith(store) {
    setFrame(new Map(currentFrame()).set(this, store));
  }

  run(store, fn, ...args) {
    const outerStore = this.getStore();
    this.enterWith(store);
    try {
      return Reflect.apply(fn, null, args);
    } finally {
      // Not the whole outer frame: what `fn` did to another storage outlives this call.
      this.enterWith(outerStore);
    }
  }

  exit(fn, ...args) {
    return this.run(undefined, fn, ...args);
  }

  disable() {
    currentFrame()?.delete(this);
  }
}
