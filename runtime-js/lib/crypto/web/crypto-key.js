import { illegalConstructor } from '../../internal/errors.js';
import { kClone, kDeserialize } from '../../internal/transfer.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { cryptoKeySlot, keySlot } from '../arguments.js';

/** @param {{keyObject: object, algorithm: object, extractable: boolean, usages: string[]}} fields */
export function createCryptoKey({ keyObject, algorithm, extractable, usages }) {
  const { type, handle } = keySlot.of(keyObject);
  const state = { keyObject, algorithm, extractable, usages, type, handle };
  return cryptoKeySlot.attach(Object.create(CryptoKey.prototype), state);
}

function copyOf(algorithm) {
  const copy = { ...algorithm };
  if (copy.hash) copy.hash = { ...copy.hash };
  if (copy.publicExponent) copy.publicExponent = new Uint8Array(copy.publicExponent);
  return copy;
}

export class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  static [kDeserialize](fields) {
    return createCryptoKey(fields);
  }

  get type() {
    return cryptoKeySlot.of(this).type;
  }

  get extractable() {
    return cryptoKeySlot.of(this).extractable;
  }

  // These two are copies, so that a script that changes them does not change what the key may do.
  get algorithm() {
    const state = cryptoKeySlot.of(this);
    state.shownAlgorithm ??= copyOf(state.algorithm);
    return state.shownAlgorithm;
  }

  get usages() {
    const state = cryptoKeySlot.of(this);
    state.shownUsages ??= [...state.usages];
    return state.shownUsages;
  }

  [kClone]() {
    const { keyObject, algorithm, extractable, usages } = cryptoKeySlot.of(this);
    return {
      data: { keyObject, algorithm: copyOf(algorithm), extractable, usages: [...usages] },
      deserializeInfo: 'crypto/web/crypto-key.js:CryptoKey',
    };
  }
}
defineInterface(CryptoKey, (key) => {
  const { type, extractable, algorithm, usages } = cryptoKeySlot.of(key);
  return { type, extractable, algorithm, usages };
});
