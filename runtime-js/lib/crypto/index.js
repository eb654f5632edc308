import { constantTimeEqual, hashNames } from 'native:crypto';
import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { codedError, invalidArgType, notImplemented } from '../internal/errors.js';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';
import { BYTE_TYPES, isBytes } from './arguments.js';
import { Hash, Hmac, hash } from './hash.js';
import * as random from './random.js';

/** These exist so that packages load, and throw when they are called. */
const MISSING = `argon2 argon2Sync checkPrime checkPrimeSync generatePrime generatePrimeSync setEngine
  Certificate
  Sign Verify createSign createVerify sign verify encapsulate decapsulate
  privateDecrypt privateEncrypt publicDecrypt publicEncrypt
  DiffieHellman DiffieHellmanGroup ECDH createDiffieHellman createDiffieHellmanGroup createECDH
  diffieHellman getDiffieHellman`.split(/\s+/);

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

const crypto = {
  createHash: (algorithm, options) => new Hash(algorithm, options),
  createHmac: (algorithm, key, options) => new Hmac(algorithm, key, options),
  hash,
  getHashes: () => hashNames(),
  timingSafeEqual,
  ...random,
  getCiphers: () => [],
  getCurves: () => [],
  getCipherInfo: () => undefined,
  getFips: () => 0,
  setFips(isOn) {
    if (isOn) throw notImplemented('FIPS mode');
  },
  secureHeapUsed: () => ({ total: 0, used: 0, utilization: Number.NaN, min: 2 }),
};

for (const name of MISSING) {
  function missing() {
    throw notImplemented(`crypto.${name}`);
  }
  crypto[name] = Object.defineProperty(missing, 'name', { value: name });
}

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
]);
defineLazy(crypto, 'constants', () => load('crypto/constants.js').default);
defineLazy(crypto, 'webcrypto', () => load('crypto/web/index.js').crypto);
defineLazy(crypto, 'subtle', () => load('crypto/web/index.js').crypto.subtle);
const deprecations = () => load('util/deprecate.js');
Object.defineProperty(crypto, 'fips', {
  get() {
    deprecations().warnDeprecated('The crypto.fips is deprecated. Please use crypto.getFips()', 'DEP0093');
    return crypto.getFips();
  },
  set: crypto.setFips,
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
