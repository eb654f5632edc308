// The global `crypto`.

import { load } from 'native:loader';
import { illegalConstructor, missingArgs } from '../../internal/errors.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { getRandomValues, randomUUID } from '../random.js';

const slot = createSlot('Crypto');

export class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle() {
    slot.of(this);
    return load('crypto/web/subtle.js').subtle;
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

export const crypto = slot.attach(Object.create(Crypto.prototype), null);
