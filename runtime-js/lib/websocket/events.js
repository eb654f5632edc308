import { Event } from '../events/event.js';
import { toUSVString } from '../internal/web-idl/arguments.js';
import { defineInterface } from '../internal/web-idl/interface.js';
import { requireArgumentCount } from '../internal/web-idl/undici.js';

export class CloseEvent extends Event {
  #wasClean;
  #code;
  #reason;

  constructor(type, init = undefined) {
    requireArgumentCount(arguments.length, 1, 'CloseEvent constructor');
    super(type, init);
    this.#wasClean = Boolean(init?.wasClean);
    this.#code = init?.code & 0xffff;
    this.#reason = toUSVString(init?.reason ?? '');
  }

  get wasClean() {
    return this.#wasClean;
  }

  get code() {
    return this.#code;
  }

  get reason() {
    return this.#reason;
  }
}

export class ErrorEvent extends Event {
  #error;

  constructor(type, { error }) {
    super(type);
    this.#error = error;
  }

  get error() {
    return this.#error;
  }

  get message() {
    return this.#error.message;
  }
}

defineInterface(CloseEvent);
defineInterface(ErrorEvent);
