import { kindOf } from 'native:util';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { cryptoKeys, keyObjects } from '../util/types/brands.js';

/** Holds the `type` and the native `handle` of each KeyObject. */
export const keySlot = createSlot('KeyObject');

/** Holds the `keyObject`, `algorithm`, `extractable` and `usages` of each CryptoKey. */
export const cryptoKeySlot = createSlot('CryptoKey');

export const BYTE_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

export const DATA_TYPES = ['string', 'Buffer', 'TypedArray', 'DataView'];

const isArrayBuffer = (value) => kindOf(value) === 'ArrayBuffer' || kindOf(value) === 'SharedArrayBuffer';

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

export const KEY_TYPES = ['string', ...BYTE_TYPES, 'KeyObject', 'CryptoKey'];

/** Bytes as they are, and text in `encoding`. */
export function bytesOf(value, name, encoding) {
  if (ArrayBuffer.isView(value)) return value;
  if (typeof value === 'string') return Buffer.from(value, encoding === 'buffer' ? 'utf8' : encoding);
  validateData(value, name);
  return value;
}

/** A result in the encoding that the caller asked for, if any. */
export const inEncoding = (buffer, encoding) =>
  encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer;

/** The `{ type, handle }` of a KeyObject or a CryptoKey, and undefined for anything else. */
export function keyStateOf(key) {
  if (keySlot.has(key)) return keySlot.of(key);
  return cryptoKeySlot.has(key) ? keySlot.of(cryptoKeySlot.of(key).keyObject) : undefined;
}

export const wrongKeyType = (type, expected) =>
  codedError(
    TypeError,
    'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
    `Invalid key object type ${type}, expected ${expected}.`,
  );

/** A secret in whichever form it was given, as bytes or a handle. */
export function secretOf(key, name, encoding) {
  if (ArrayBuffer.isView(key)) return key;
  if (typeof key === 'string') return Buffer.from(key, encoding);
  const state = keyStateOf(key);
  if (state?.type === 'secret') return state.handle;
  if (state) throw wrongKeyType(state.type, 'secret');
  if (isBytes(key)) return key;
  throw invalidArgType(name, KEY_TYPES, key);
}

/** The input of `update`. */
export function validateChunk(data, encoding) {
  if (typeof data !== 'string') {
    if (!ArrayBuffer.isView(data)) throw invalidArgType('data', DATA_TYPES, data);
  } else if (encoding === 'hex' && data.length % 2 !== 0) {
    throw invalidArgValue('encoding', encoding, `is invalid for data of length ${data.length}`);
  }
}

keyObjects.has = keySlot.has;
cryptoKeys.has = cryptoKeySlot.has;
