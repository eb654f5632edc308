// PBKDF2, scrypt and HKDF. Their arguments are checked at once, even in the callback forms.

import * as binding from 'native:crypto';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType, outOfRange } from '../internal/errors.js';
import {
  validateFunction,
  validateInt32,
  validateInteger,
  validateString,
  validateUint32,
} from '../internal/validators.js';
import { BYTE_TYPES, isBytes, keySlot, secretOf, validateData } from './arguments.js';

const MAX_HKDF_INFO = 1024;
const SCRYPT_MAXMEM = 32 * 1024 * 1024;

function pbkdf2Arguments(password, salt, iterations, keylen, digest) {
  validateString(digest, 'digest');
  validateData(password, 'password');
  validateData(salt, 'salt');
  validateInt32(iterations, 'iterations', 1);
  validateInt32(keylen, 'keylen', 0);
  return [password, salt, iterations, keylen, digest];
}

export function pbkdf2(password, salt, iterations, keylen, digest, callback) {
  const args = pbkdf2Arguments(
    password,
    salt,
    iterations,
    keylen,
    typeof digest === 'function' ? undefined : digest,
  );
  validateFunction(callback, 'callback');
  binding.pbkdf2(...args, callback);
}

export const pbkdf2Sync = (password, salt, iterations, keylen, digest) =>
  binding.pbkdf2Sync(...pbkdf2Arguments(password, salt, iterations, keylen, digest));

/** Each parameter has two names, and 0 stands for its default. */
function scryptOption(options, short, long, fallback) {
  const given = [short, long].filter((name) => options[name] !== undefined);
  if (given.length === 0) return fallback;
  if (given.length === 2) {
    const message = `Option "${short}" cannot be used in combination with option "${long}"`;
    throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  const value = options[given[0]];
  validateUint32(value, given[0]);
  return value || fallback;
}

const invalidScrypt = (detail = '') =>
  codedError(RangeError, 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS', `Invalid scrypt params${detail}`);

function scryptArguments(password, salt, keylen, options) {
  validateData(password, 'password');
  validateData(salt, 'salt');
  validateInt32(keylen, 'keylen', 0);
  const cost = scryptOption(options, 'N', 'cost', 16384);
  const blockSize = scryptOption(options, 'r', 'blockSize', 8);
  const lanes = scryptOption(options, 'p', 'parallelization', 1);
  const { maxmem = 0 } = options;
  validateInteger(maxmem, 'maxmem', 0);
  const logCost = 31 - Math.clz32(cost);
  if (cost < 2 || cost !== 2 ** logCost) throw invalidScrypt();
  // The first two bounds are those of RFC 7914.
  const memory = 128 * blockSize * (cost + 2 + lanes);
  if (logCost >= 16 * blockSize || blockSize * lanes >= 2 ** 30 || memory > (maxmem || SCRYPT_MAXMEM)) {
    throw invalidScrypt(': error:030000AC:digital envelope routines::memory limit exceeded');
  }
  return [password, salt, keylen, logCost, blockSize, lanes];
}

export function scrypt(password, salt, keylen, options, callback = undefined) {
  if (callback === undefined) [options, callback] = [undefined, options];
  const args = scryptArguments(password, salt, keylen, options ?? {});
  validateFunction(callback, 'callback');
  binding.scrypt(...args, callback);
}

export const scryptSync = (password, salt, keylen, options = undefined) =>
  binding.scryptSync(...scryptArguments(password, salt, keylen, options ?? {}));

function hkdfArguments(digest, ikm, salt, info, length) {
  validateString(digest, 'digest');
  const material = keySlot.has(ikm) ? secretOf(ikm) : ikm;
  if (!keySlot.has(ikm) && typeof ikm !== 'string' && !isBytes(ikm)) {
    throw invalidArgType('ikm', ['string', 'SecretKeyObject', ...BYTE_TYPES], ikm);
  }
  validateData(salt, 'salt');
  validateData(info, 'info');
  validateInteger(length, 'length', 0);
  const infoLength = info.byteLength ?? Buffer.byteLength(info);
  if (infoLength > MAX_HKDF_INFO)
    throw outOfRange('info', `must not contain more than ${MAX_HKDF_INFO} bytes`, infoLength);
  // The binding reports a digest that it does not know.
  const size = binding.describeHash(digest)?.[0] ?? Infinity;
  if (length > 255 * size) throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
  return [digest, material, salt, info, length];
}

export function hkdf(digest, ikm, salt, info, length, callback) {
  const args = hkdfArguments(digest, ikm, salt, info, length);
  validateFunction(callback, 'callback');
  binding.hkdf(...args, (error, key) => (error ? callback(error) : callback(null, key.buffer)));
}

export const hkdfSync = (digest, ikm, salt, info, length) =>
  binding.hkdfSync(...hkdfArguments(digest, ikm, salt, info, length)).buffer;
