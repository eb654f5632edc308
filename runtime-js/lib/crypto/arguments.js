import { Buffer } from '../buffer/buffer.js';
import { invalidArgType } from '../internal/errors.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { cryptoKeys, keyObjects } from '../util/types/brands.js';

/** Holds the bytes of each KeyObject. */
export const keySlot = createSlot('KeyObject');

/** Holds the `keyObject`, `algorithm`, `extractable` and `usages` of each CryptoKey. */
export const cryptoKeySlot = createSlot('CryptoKey');

export const BYTE_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

/** Goes by the tag, so that buffers of other realms count too. */
export const isArrayBuffer = (value) =>
  /^\[object (Shared)?ArrayBuffer\]$/.test(Object.prototype.toString.call(value));

export const isBytes = (value) => ArrayBuffer.isView(value) || isArrayBuffer(value);

/** A Buffer over the same memory. */
export const asBuffer = (bytes) =>
  ArrayBuffer.isView(bytes)
    ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : Buffer.from(bytes);

export function validateData(value, name) {
  if (typeof value !== 'string' && !isBytes(value))
    throw invalidArgType(name, ['string', ...BYTE_TYPES], value);
}

/** The bytes of a secret, in whichever form it was given. */
export function secretOf(key, name, encoding) {
  if (typeof key === 'string') return Buffer.from(key, encoding);
  if (keySlot.has(key)) return keySlot.of(key);
  if (cryptoKeySlot.has(key)) return keySlot.of(cryptoKeySlot.of(key).keyObject);
  if (isBytes(key)) return key;
  throw invalidArgType(name, ['string', ...BYTE_TYPES, 'KeyObject', 'CryptoKey'], key);
}

keyObjects.has = keySlot.has;
cryptoKeys.has = cryptoKeySlot.has;
