// `SubtleCrypto.supports`: whether a call would get as far as needing a key.

import { hasOpenssl } from '../openssl.js';
import { normalize, tryToNormalize } from './algorithms.js';
import { algorithmIdentifier, unsignedLong } from './idl.js';

const PLACE = "Failed to execute 'supports' on 'SubtleCrypto': 3rd argument";

const WITHOUT_OPENSSL = /^(c?SHA|HMAC|HKDF|PBKDF2)/;

/** The bits that ML-KEM agrees on. */
const SHARED_KEY_BITS = 256;

/** Throws if the algorithm has no such operation, or its parameters are wrong. */
function check(identifier, operation) {
  const params = normalize(identifier, operation);
  if (!hasOpenssl && !WITHOUT_OPENSSL.test(params.name)) throw new Error('It needs OpenSSL');
  return params;
}

function lengthOfKey(identifier, operation) {
  const params = check(identifier, operation);
  return params.algorithm.secret?.length(params);
}

const checkDerivation = (identifier, length) =>
  check(identifier, 'deriveBits').algorithm.checkLength?.(length);

function checkSharedKey(identifier) {
  const params = check(identifier, 'importKey');
  params.algorithm.secret.describe(params, SHARED_KEY_BITS);
}

const plain = (operation) => (identifier) => check(identifier, operation);

const wrapping = (operation, otherwise, keyOperation) => (identifier, other) => {
  check(other, keyOperation);
  check(identifier, tryToNormalize(identifier, operation) ? operation : otherwise);
};

const withSharedKey = (operation) => (identifier, other) => {
  checkSharedKey(other);
  check(identifier, operation);
};

const CHECKS = {
  __proto__: null,
  ...Object.fromEntries(
    ['encrypt', 'decrypt', 'sign', 'verify', 'digest', 'importKey', 'exportKey'].map((name) => [
      name,
      plain(name),
    ]),
  ),
  generateKey: (identifier) => lengthOfKey(identifier, 'generateKey'),
  deriveBits: checkDerivation,
  deriveKey(identifier, other) {
    check(other, 'importKey');
    checkDerivation(identifier, lengthOfKey(other, 'getKeyLength'));
  },
  wrapKey: wrapping('wrapKey', 'encrypt', 'exportKey'),
  unwrapKey: wrapping('unwrapKey', 'decrypt', 'importKey'),
  getPublicKey(identifier) {
    if (!check(identifier, 'exportKey').algorithm.pair) throw new Error('It has no public keys');
  },
  encapsulateBits: plain('encapsulate'),
  decapsulateBits: plain('decapsulate'),
  encapsulateKey: withSharedKey('encapsulate'),
  decapsulateKey: withSharedKey('decapsulate'),
};

export function supports(operation, identifier, lengthOrAlgorithm) {
  if (!(operation in CHECKS)) return false;
  const convert = operation === 'deriveBits' ? unsignedLong : algorithmIdentifier;
  const third = lengthOrAlgorithm === null ? null : convert(lengthOrAlgorithm, PLACE);
  try {
    CHECKS[operation](identifier, third);
    return true;
  } catch {
    return false;
  }
}
