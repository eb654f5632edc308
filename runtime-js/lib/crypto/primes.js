import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType, outOfRange } from '../internal/errors.js';
import { validateBoolean, validateFunction, validateInt32, validateObject } from '../internal/validators.js';
import { isBytes } from './arguments.js';
import { openssl } from './openssl.js';

const NUMBER_TYPES = ['ArrayBuffer', 'TypedArray', 'Buffer', 'DataView', 'bigint'];

/** OpenSSL's limit on the size of a number. */
const MAX_BYTES = 2 ** 26 - 8;

function bigEndian(value, name) {
  if (isBytes(value)) return value;
  if (typeof value !== 'bigint') throw invalidArgType(name, NUMBER_TYPES, value);
  if (value < 0n) throw outOfRange(name, '>= 0', value);
  const hex = value.toString(16);
  return Buffer.from(hex.length % 2 === 0 ? hex : `0${hex}`, 'hex');
}

function planPrime(size, options) {
  validateInt32(size, 'size', 1);
  validateObject(options, 'options');
  const { safe = false, bigint = false, add, rem } = options;
  validateBoolean(safe, 'options.safe');
  validateBoolean(bigint, 'options.bigint');
  const step = add === undefined ? undefined : bigEndian(add, 'options.add');
  const remainder = rem === undefined ? undefined : bigEndian(rem, 'options.rem');
  openssl.checkPrimeOptions(size, step, remainder);
  const toResult = (prime) => (bigint ? BigInt(`0x${prime.toString('hex')}`) : prime.buffer);
  return { job: [size, safe, step, remainder], toResult };
}

export function generatePrime(size, options, callback) {
  validateInt32(size, 'size', 1);
  if (typeof options === 'function') [options, callback] = [{}, options];
  validateFunction(callback, 'callback');
  const { job, toResult } = planPrime(size, options);
  openssl.generatePrime(...job, (error, prime) =>
    error ? callback(error) : callback(undefined, toResult(prime)),
  );
}

export function generatePrimeSync(size, options = {}) {
  const { job, toResult } = planPrime(size, options);
  return toResult(openssl.generatePrimeSync(...job));
}

/** `checks` is only a lower bound, and OpenSSL always makes enough rounds for an error below 2 ** -128. */
function readCandidate(candidate, options) {
  const bytes = bigEndian(candidate, 'candidate');
  validateObject(options, 'options');
  const { checks = 0 } = options;
  validateInt32(checks, 'options.checks', 0);
  if (bytes.byteLength > MAX_BYTES)
    throw codedError(Error, 'ERR_OSSL_BN_BIGNUM_TOO_LONG', 'error:01800072:bignum routines::bignum too long');
  return bytes;
}

export function checkPrime(candidate, options = {}, callback = undefined) {
  if (typeof options === 'function') [options, callback] = [{}, options];
  const bytes = readCandidate(candidate, options);
  validateFunction(callback, 'callback');
  openssl.checkPrime(bytes, (error, isPrime) => (error ? callback(error) : callback(undefined, isPrime)));
}

export const checkPrimeSync = (candidate, options = {}) =>
  openssl.checkPrimeSync(readCandidate(candidate, options));
