// Reading the `algorithm` and data arguments of Web Crypto.

import { DOMException } from '../../internal/dom-exception.js';
import { codedError, invalidArgType, notImplemented } from '../../internal/errors.js';
import { asBuffer, BYTE_TYPES, isBytes } from '../arguments.js';

/** The size of each hash's block in bits, which is the default length of its HMAC key. */
export const BLOCK_BITS = {
  'SHA-1': 512,
  'SHA-256': 512,
  'SHA-384': 1024,
  'SHA-512': 1024,
  'SHA3-256': 1088,
  'SHA3-384': 832,
  'SHA3-512': 576,
};

export const AES = ['AES-CBC', 'AES-CTR', 'AES-GCM', 'AES-KW'];
export const DERIVATIONS = ['HKDF', 'PBKDF2'];

/** Algorithms that Node has and Coil lacks. */
const MISSING = /^(RSA|ECDSA|ECDH|Ed25519|Ed448|X25519|X448|ML-|AES-OCB|ChaCha20|Argon2|KMAC|cSHAKE)/i;

export const failure = (name, message) => new DOMException(message, name);

/** A member that the algorithm must have. */
export function required(algorithm, member) {
  const value = algorithm?.[member];
  if (value !== undefined) return value;
  throw codedError(
    TypeError,
    'ERR_MISSING_OPTION',
    `Failed to normalize algorithm: '${member}' is required.`,
  );
}

export function unsigned(value, name) {
  const number = Math.trunc(Number(value));
  if (number >= 0 && number < 2 ** 32) return number;
  throw codedError(
    TypeError,
    'ERR_OUT_OF_RANGE',
    `'${name}' is outside the expected range of 0 to 4294967295.`,
  );
}

/** The canonical name of `algorithm`, which must be one of `choices` in any case. */
export function nameOf(algorithm, choices) {
  const given = `${Object(algorithm) === algorithm ? required(algorithm, 'name') : algorithm}`;
  const name = choices.find((choice) => choice === given.toUpperCase());
  if (name) return name;
  if (MISSING.test(given)) throw notImplemented(`The Web Crypto algorithm ${given}`);
  throw failure('NotSupportedError', 'Unrecognized algorithm name');
}

export const hashNameOf = (algorithm) => nameOf(algorithm, Object.keys(BLOCK_BITS));

export function bytesOf(value, name) {
  if (!isBytes(value)) throw invalidArgType(name, BYTE_TYPES, value);
  return asBuffer(value);
}
