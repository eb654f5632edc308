import { currentFrame, setFrame } from 'native:async_context';
import { codedError } from '../internal/errors.js';
import { validateFunction, validateString } from '../internal/validators.js';

export const TOP_SCOPE = { asyncId: 1, triggerAsyncId: 0, resource: {} };

/** The ids and the resource of the innermost `runInAsyncScope`. */
export let scope = TOP_SCOPE;
let lastId = scope.asyncId;

export class AsyncResource {
  #frame = currentFrame();
  #scope;

  constructor(type, options = {}) {
    validateString(type, 'type');
    const given = typeof options === 'number' ? options : options.triggerAsyncId;
    const triggerAsyncId = given === undefined ? scope.asyncId : given;
    if (!Number.isSafeInteger(triggerAsyncId) || triggerAsyncId < -1) {
      throw codedError(RangeError, 'ERR_INVALID_ASYNC_ID', `Invalid triggerAsyncId value: ${triggerAsyncId}`);
    }
    this.#scope = { asyncId: ++lastId, triggerAsyncId, resource: this };
  }

  runInAsyncScope(fn, thisArg, ...args) {
    const outerScope = scope;
    scope = this.#scope;
    const outerFrame = setFrame(this.#frame);
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      setFrame(outerFrame);
      scope = outerScope;
    }
  }

  /** Only `createHook` could observe this, and Coil has no hooks. */
  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#scope.asyncId;
  }

  triggerAsyncId() {
    return this.#scope.triggerAsyncId;
  }

  bind(fn, thisArg = undefined) {
    validateFunction(fn, 'fn');
    const resource = this;
    function bound(...args) {
      return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperties(bound, {
      length: { value: fn.length },
      asyncResource: { value: resource, configurable: true, enumerable: true, writable: true },
    });
  }

  static bind(fn, type, thisArg) {
    validateFunction(fn, 'fn');
    return new AsyncResource(type || fn.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }
}
