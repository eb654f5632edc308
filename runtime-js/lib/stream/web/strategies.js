import { codedError } from '../../internal/errors.js';
import { validateObject } from '../../internal/validators.js';
import { defineInterface } from '../../internal/web-idl/interface.js';

function markOf(init) {
  validateObject(init, 'init');
  const mark = init.highWaterMark;
  if (mark === undefined) throw codedError(TypeError, 'ERR_MISSING_OPTION', 'init.highWaterMark is required');
  return +mark;
}

// The standard has both functions named `size`.
const BY_BYTES = { size: (chunk) => chunk.byteLength };
const BY_COUNT = { size: () => 1 };

export class ByteLengthQueuingStrategy {
  #mark;
  #measure = BY_BYTES;

  constructor(init) {
    this.#mark = markOf(init);
  }

  get highWaterMark() {
    return this.#mark;
  }

  get size() {
    return this.#measure.size;
  }
}

export class CountQueuingStrategy {
  #mark;
  #measure = BY_COUNT;

  constructor(init) {
    this.#mark = markOf(init);
  }

  get highWaterMark() {
    return this.#mark;
  }

  get size() {
    return this.#measure.size;
  }
}

for (const Class of [ByteLengthQueuingStrategy, CountQueuingStrategy]) {
  defineInterface(Class, ({ highWaterMark }) => ({ highWaterMark }));
}
