// Secret keys. Public and private keys are not implemented.

import { constantTimeEqual, randomBytes, randomBytesSync } from 'native:crypto';
import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { kClone, kDeserialize } from '../internal/transfer.js';
import {
  validateFunction,
  validateInt32,
  validateObject,
  validateOneOf,
  validateString,
} from '../internal/validators.js';
import { defineTag } from '../internal/web-idl/interface.js';
import { asBuffer, cryptoKeySlot, keySlot, validateData } from './arguments.js';

export class KeyObject {
  constructor(type, handle) {
    if (type !== 'secret' && type !== 'public' && type !== 'private') throw invalidArgValue('type', type);
    // Only the functions below make keys.
    throw invalidArgType('handle', 'object', handle);
  }

  static from(key) {
    if (!cryptoKeySlot.has(key)) throw invalidArgType('key', 'CryptoKey', key);
    return cryptoKeySlot.of(key).keyObject;
  }

  static [kDeserialize](bytes) {
    return createSecretKey(bytes);
  }

  get type() {
    keySlot.of(this);
    return 'secret';
  }

  equals(other) {
    if (!keySlot.has(other)) throw invalidArgType('otherKeyObject', 'KeyObject', other);
    return constantTimeEqual(keySlot.of(this), keySlot.of(other));
  }

  toCryptoKey(algorithm, extractable, usages) {
    return load('crypto/web/keys.js').importRaw(keySlot.of(this), algorithm, extractable, usages);
  }

  [kClone]() {
    return { data: keySlot.of(this), deserializeInfo: 'crypto/keys.js:KeyObject' };
  }
}
defineTag(KeyObject);

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return keySlot.of(this).length;
  }

  export(options) {
    if (options !== undefined) validateObject(options, 'options');
    validateOneOf(options?.format, 'options.format', [undefined, 'buffer', 'jwk']);
    const copy = Buffer.from(keySlot.of(this).slice().buffer);
    return options?.format === 'jwk' ? { kty: 'oct', k: copy.toString('base64url') } : copy;
  }
}

export function createSecretKey(key, encoding) {
  validateData(key, 'key');
  const bytes = typeof key === 'string' ? Buffer.from(key, encoding) : asBuffer(key);
  return keySlot.attach(Object.create(SecretKeyObject.prototype), new Uint8Array(bytes));
}

function keySize(type, options) {
  validateString(type, 'type');
  validateObject(options, 'options');
  const { length } = options;
  if (type === 'hmac') validateInt32(length, 'options.length', 8);
  else if (type === 'aes') validateOneOf(length, 'options.length', [128, 192, 256]);
  else throw invalidArgValue('type', type, 'must be a supported key type');
  return length >> 3;
}

export function generateKey(type, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  randomBytes(keySize(type, options), (error, bytes) =>
    error ? callback(error) : callback(null, createSecretKey(bytes)),
  );
}

export const generateKeySync = (type, options) => createSecretKey(randomBytesSync(keySize(type, options)));
