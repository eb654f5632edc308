import { EventEmitter } from 'native:events';
import { AsyncResource } from '../async_hooks/resource.js';
import { validateString } from '../internal/validators.js';

class EmitterResource extends AsyncResource {
  #emitter;

  constructor(emitter, name, options) {
    super(name, options);
    this.#emitter = emitter;
  }

  get eventEmitter() {
    return this.#emitter;
  }
}

/** An emitter whose listeners run in the async context in which it was made. */
export class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  constructor(nameOrOptions = undefined) {
    const options = typeof nameOrOptions === 'string' ? { name: nameOrOptions } : nameOrOptions;
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, 'options.name');
    super(options);
    this.#resource = new EmitterResource(this, options?.name || new.target.name, options);
  }

  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}
