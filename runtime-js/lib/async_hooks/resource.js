import { announce, asyncIdOf, createRecord, end, isObserved, runAs, triggerIdOf } from 'native:async_context';
import { codedError } from '../internal/errors.js';
import { validateFunction, validateString } from '../internal/validators.js';

export class AsyncResource {
  #record;

  constructor(type, options = {}) {
    validateString(type, 'type');
    const { triggerAsyncId, requireManualDestroy } =
      typeof options === 'number' ? { triggerAsyncId: options } : options;
    if (triggerAsyncId !== undefined && (!Number.isSafeInteger(triggerAsyncId) || triggerAsyncId < -1)) {
      throw codedError(RangeError, 'ERR_INVALID_ASYNC_ID', `Invalid triggerAsyncId value: ${triggerAsyncId}`);
    }
    const hasHooks = isObserved();
    if (hasHooks && type === '')
      throw codedError(TypeError, 'ERR_ASYNC_TYPE', 'Invalid name for async "type": ');
    this.#record = createRecord(this, triggerAsyncId, hasHooks && !requireManualDestroy);
    if (hasHooks) announce(this.#record, type);
  }

  runInAsyncScope(fn, thisArg, ...args) {
    return runAs(this.#record, fn, thisArg, args);
  }

  emitDestroy() {
    end(this.#record);
    return this;
  }

  asyncId() {
    return asyncIdOf(this.#record);
  }

  triggerAsyncId() {
    return triggerIdOf(this.#record);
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
