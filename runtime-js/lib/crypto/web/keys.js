// CryptoKey, and the making and exporting of secret keys.

import { randomBytesPromise } from 'native:crypto';
import { Buffer } from '../../buffer/buffer.js';
import { illegalConstructor, invalidArgType, invalidArgValue } from '../../internal/errors.js';
import { kClone, kDeserialize } from '../../internal/transfer.js';
import { validateObject } from '../../internal/validators.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { cryptoKeySlot } from '../arguments.js';
import { createSecretKey } from '../keys/objects.js';
import {
  AES,
  BLOCK_BITS,
  DERIVATIONS,
  failure,
  hashNameOf,
  nameOf,
  required,
  unsigned,
} from './algorithms.js';

const ALL_USAGES = [
  'encrypt',
  'decrypt',
  'sign',
  'verify',
  'deriveKey',
  'deriveBits',
  'wrapKey',
  'unwrapKey',
];
const AES_LENGTHS = [128, 192, 256];

const createKey = (fields) => cryptoKeySlot.attach(Object.create(CryptoKey.prototype), fields);

export class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  static [kDeserialize](fields) {
    return createKey(fields);
  }

  get type() {
    return cryptoKeySlot.of(this).keyObject.type;
  }

  get extractable() {
    return cryptoKeySlot.of(this).extractable;
  }

  // These two are copies, so that a script that changes them does not change what the key may do.
  get algorithm() {
    const fields = cryptoKeySlot.of(this);
    fields.shownAlgorithm ??= JSON.parse(JSON.stringify(fields.algorithm));
    return fields.shownAlgorithm;
  }

  get usages() {
    const fields = cryptoKeySlot.of(this);
    fields.shownUsages ??= [...fields.usages];
    return fields.shownUsages;
  }

  [kClone]() {
    const { keyObject, algorithm, extractable, usages } = cryptoKeySlot.of(this);
    return {
      data: { keyObject, algorithm, extractable, usages },
      deserializeInfo: 'crypto/web/keys.js:CryptoKey',
    };
  }
}
defineInterface(CryptoKey, ({ type, extractable, algorithm, usages }) => ({
  type,
  extractable,
  algorithm,
  usages,
}));

export function fieldsOf(key, name) {
  if (!cryptoKeySlot.has(key)) throw invalidArgType(name, 'CryptoKey', key);
  return cryptoKeySlot.of(key);
}

function allowedUsages(name) {
  if (name === 'HMAC') return ['sign', 'verify'];
  if (DERIVATIONS.includes(name)) return ['deriveKey', 'deriveBits'];
  return name === 'AES-KW' ? ['wrapKey', 'unwrapKey'] : ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
}

function readUsages(given, name) {
  if (typeof given !== 'object' || !given?.[Symbol.iterator])
    throw invalidArgType('keyUsages', 'Array', given);
  const usages = [...new Set(Array.from(given, String))];
  const unknown = usages.find((usage) => !ALL_USAGES.includes(usage));
  if (unknown !== undefined) throw invalidArgValue('keyUsages', unknown);
  if (!usages.every((usage) => allowedUsages(name).includes(usage))) {
    throw failure('SyntaxError', `Unsupported key usage for ${name} key`);
  }
  if (usages.length === 0)
    throw failure('SyntaxError', 'Usages cannot be empty when importing a secret key.');
  return usages;
}

function describeHmacKey(bits, algorithm) {
  const hash = { name: hashNameOf(required(algorithm, 'hash')) };
  const length = algorithm.length === undefined ? bits : unsigned(algorithm.length, 'length');
  if (length === 0) throw failure('DataError', 'Zero-length key is not supported');
  if (length > bits || length <= bits - 8) throw failure('DataError', 'Invalid key length');
  return { name: 'HMAC', hash, length };
}

export function importRaw(bytes, algorithm, extractable, keyUsages) {
  const name = nameOf(algorithm, ['HMAC', ...AES, ...DERIVATIONS]);
  const bits = bytes.length * 8;
  let described = { name };
  if (name === 'HMAC') {
    described = describeHmacKey(bits, algorithm);
  } else if (AES.includes(name)) {
    if (!AES_LENGTHS.includes(bits)) throw failure('DataError', 'Invalid key length');
    described.length = bits;
  } else if (extractable) {
    throw failure('SyntaxError', `${name} keys are not extractable`);
  }
  const usages = readUsages(keyUsages, name);
  return createKey({
    keyObject: createSecretKey(bytes),
    algorithm: described,
    extractable: Boolean(extractable),
    usages,
  });
}

/** The `alg` of a JSON Web Key. SHA-3 has none. */
function jwkAlgorithm({ name, hash, length }) {
  if (name !== 'HMAC') return `A${length}${name.slice('AES-'.length)}`;
  return hash.name.startsWith('SHA-') ? `HS${hash.name.slice('SHA-'.length)}` : undefined;
}

export function importJwk(jwk, algorithm, extractable, keyUsages) {
  validateObject(jwk, 'keyData');
  const name = nameOf(algorithm, ['HMAC', ...AES, ...DERIVATIONS]);
  if (DERIVATIONS.includes(name))
    throw failure('NotSupportedError', `Unable to import ${name} using jwk format`);
  const check = (isValid, message) => {
    if (!isValid) throw failure('DataError', message);
  };
  check(jwk.kty && typeof jwk.k === 'string', 'Invalid keyData');
  check(jwk.kty === 'oct', 'Invalid JWK "kty" Parameter');
  check(
    jwk.use === undefined || jwk.use === (name === 'HMAC' ? 'sig' : 'enc'),
    'Invalid JWK "use" Parameter',
  );
  check(jwk.ext !== false || !extractable, 'JWK "ext" Parameter and extractable mismatch');
  const key = importRaw(Buffer.from(jwk.k, 'base64url'), algorithm, extractable, keyUsages);
  const { algorithm: described, usages } = cryptoKeySlot.of(key);
  const operations = jwk.key_ops === undefined ? usages : [...jwk.key_ops];
  check(new Set(operations).size === operations.length, 'Duplicate key operation');
  check(
    usages.every((usage) => operations.includes(usage)),
    'Key operations and usage mismatch',
  );
  check(
    jwk.alg === undefined || jwk.alg === jwkAlgorithm(described),
    'JWK "alg" does not match the requested algorithm',
  );
  return key;
}

export function exportJwk({ keyObject, algorithm, extractable, usages }) {
  const alg = jwkAlgorithm(algorithm);
  return {
    key_ops: [...usages],
    ext: extractable,
    ...(alg && { alg }),
    ...keyObject.export({ format: 'jwk' }),
  };
}

/** The length in bits of a new key for `algorithm`. */
export function keyLength(algorithm) {
  if (nameOf(algorithm, ['HMAC', ...AES]) !== 'HMAC') {
    const length = unsigned(required(algorithm, 'length'), 'length');
    if (!AES_LENGTHS.includes(length))
      throw failure('OperationError', 'AES key length must be 128, 192, or 256 bits');
    return length;
  }
  const length = unsigned(algorithm.length ?? BLOCK_BITS[hashNameOf(required(algorithm, 'hash'))], 'length');
  if (length === 0) throw failure('OperationError', 'Zero-length key is not supported');
  return length;
}

export async function generate(algorithm, extractable, keyUsages) {
  return importRaw(
    await randomBytesPromise(Math.ceil(keyLength(algorithm) / 8)),
    algorithm,
    extractable,
    keyUsages,
  );
}
