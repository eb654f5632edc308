// The global `crypto`, and its classes.

import { illegalConstructor, missingArgs } from '../../internal/errors.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { getRandomValues, randomUUID } from '../random.js';
import { subtle } from './subtle.js';

export { CryptoKey } from './keys.js';
export { SubtleCrypto } from './subtle.js';

const slot = createSlot('Crypto');

export class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle() {
    return slot.of(this);
  }

  getRandomValues(array) {
    slot.of(this);
    if (arguments.length === 0) throw missingArgs('array');
    return getRandomValues(array);
  }

  randomUUID() {
    slot.of(this);
    return randomUUID();
  }
}
defineInterface(Crypto);

export const crypto = slot.attach(Object.create(Crypto.prototype), subtle);
