import { constantTimeEqual, hashNames } from 'native:crypto';
import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { codedError, invalidArgType } from '../internal/errors.js';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';
import { BYTE_TYPES, isBytes } from './arguments.js';
import { Hash, Hmac, hash } from './hash.js';
import * as random from './random.js';

function timingSafeEqual(first, second) {
  if (!isBytes(first)) throw invalidArgType('buf1', BYTE_TYPES, first);
  if (!isBytes(second)) throw invalidArgType('buf2', BYTE_TYPES, second);
  if (first.byteLength !== second.byteLength) {
    throw codedError(
      RangeError,
      'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
    );
  }
  return constantTimeEqual(first, second);
}

// Packages call the `create…` functions with `new`, so none of them is an arrow.
function createHash(algorithm, options) {
  return new Hash(algorithm, options);
}

function createHmac(algorithm, key, options) {
  return new Hmac(algorithm, key, options);
}

const crypto = {
  createHash,
  createHmac,
  hash,
  getHashes: () => hashNames(),
  timingSafeEqual,
  ...random,
};

for (const [name, Class, code] of [
  ['Hash', Hash, 'DEP0179'],
  ['Hmac', Hmac, 'DEP0181'],
]) {
  defineLazy(crypto, name, () =>
    load('util/deprecate.js').deprecate(Class, `crypto.${name} constructor is deprecated.`, code),
  );
}
defineLazyExports(crypto, 'crypto/kdf.js', [
  'pbkdf2',
  'pbkdf2Sync',
  'scrypt',
  'scryptSync',
  'hkdf',
  'hkdfSync',
]);
defineLazyExports(crypto, 'crypto/keys/objects.js', ['KeyObject', 'createSecretKey']);
defineLazyExports(crypto, 'crypto/keys/input.js', ['createPrivateKey', 'createPublicKey']);
defineLazyExports(crypto, 'crypto/keys/generate.js', [
  'generateKey',
  'generateKeySync',
  'generateKeyPair',
  'generateKeyPairSync',
]);
defineLazyExports(crypto, 'crypto/x509.js', ['X509Certificate']);
defineLazyExports(crypto, 'crypto/ciphers.js', [
  'Cipheriv',
  'Decipheriv',
  'createCipheriv',
  'createDecipheriv',
  'getCiphers',
  'getCipherInfo',
]);
defineLazyExports(crypto, 'crypto/signatures.js', [
  'Sign',
  'Verify',
  'createSign',
  'createVerify',
  'sign',
  'verify',
]);
defineLazyExports(crypto, 'crypto/public-key-ciphers.js', [
  'publicEncrypt',
  'privateDecrypt',
  'privateEncrypt',
  'publicDecrypt',
  'encapsulate',
  'decapsulate',
]);
defineLazyExports(crypto, 'crypto/key-exchange.js', [
  'DiffieHellman',
  'DiffieHellmanGroup',
  'ECDH',
  'createDiffieHellman',
  'createDiffieHellmanGroup',
  'createECDH',
  'diffieHellman',
  'getCurves',
  'getDiffieHellman',
]);
defineLazyExports(crypto, 'crypto/primes.js', [
  'checkPrime',
  'checkPrimeSync',
  'generatePrime',
  'generatePrimeSync',
]);
defineLazyExports(crypto, 'crypto/argon2.js', ['argon2', 'argon2Sync']);
defineLazyExports(crypto, 'crypto/spkac.js', ['Certificate']);
defineLazyExports(crypto, 'crypto/settings.js', ['getFips', 'setFips', 'setEngine', 'secureHeapUsed']);
defineLazy(crypto, 'constants', () => load('crypto/constants.js').default);
defineLazy(crypto, 'webcrypto', () => load('crypto/web/index.js').crypto);
defineLazy(crypto, 'subtle', () => load('crypto/web/index.js').crypto.subtle);
const deprecations = () => load('util/deprecate.js');
Object.defineProperty(crypto, 'fips', {
  get() {
    deprecations().warnDeprecated('The crypto.fips is deprecated. Please use crypto.getFips()', 'DEP0093');
    return crypto.getFips();
  },
  set: (isOn) => crypto.setFips(isOn),
});
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  function warnAndGenerate(size, callback) {
    deprecations().warnDeprecated(`crypto.${name} is deprecated.`, 'DEP0115');
    return random.randomBytes(size, callback);
  }
  const value = runtimeOptions.errors.pendingDeprecation ? warnAndGenerate : random.randomBytes;
  Object.defineProperty(crypto, name, { configurable: true, writable: true, value });
}

export default crypto;
