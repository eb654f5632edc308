// HKDF, PBKDF2 and Argon2.

import { hkdfPromise, pbkdf2Promise } from 'native:crypto';
import { load } from 'native:loader';
import { hashIdentifier, noParams } from '../algorithms.js';
import { operationError, resultOf } from '../failures.js';
import { bufferSource, dictionary, octet, optional, unsignedLong } from '../idl.js';

const ARGON2_VERSION = 0x13;

/** @param {(params: object, secret: object, bytes: number) => Promise<Buffer>} derive */
function derivation(params, derive, { hasPlainRaw = true, fewestBits = 0 } = {}) {
  return {
    params: { importKey: noParams, getKeyLength: noParams, deriveBits: params },
    secret: {
      usages: ['deriveKey', 'deriveBits'],
      hasPlainRaw,
      describe: ({ name }) => ({ name }),
      length: () => null,
    },
    checkLength(length) {
      if (length === null) throw operationError('length cannot be null');
      if (length % 8 !== 0) throw operationError('length must be a multiple of 8');
      if (length < fewestBits) throw operationError(`length must be >= ${fewestBits}`);
    },
    deriveBits: (given, { handle }, length) => resultOf(derive(given, handle, length / 8)),
  };
}

const hkdfParams = dictionary('HkdfParams', { hash: hashIdentifier, salt: bufferSource, info: bufferSource });

const pbkdf2Params = dictionary(
  'Pbkdf2Params',
  { hash: hashIdentifier, salt: bufferSource, iterations: unsignedLong },
  ({ iterations }) => {
    if (iterations === 0) throw operationError('iterations cannot be zero');
  },
);

const argon2Params = dictionary(
  'Argon2Params',
  {
    nonce: bufferSource,
    parallelism: unsignedLong,
    memory: unsignedLong,
    passes: unsignedLong,
    version: optional(octet),
    secretValue: optional(bufferSource),
    associatedData: optional(bufferSource),
  },
  ({ nonce, parallelism, memory, passes, version = ARGON2_VERSION }) => {
    if (nonce.length < 8) throw operationError('nonce must be at least 8 bytes');
    if (parallelism === 0 || parallelism >= 2 ** 24)
      throw operationError('parallelism must be > 0 and < 16777215');
    if (memory < 8 * parallelism)
      throw operationError('memory must be at least 8 times the degree of parallelism');
    if (passes === 0) throw operationError('passes must be > 0');
    if (version !== ARGON2_VERSION) throw operationError(`${version} is not a valid Argon2 version`);
  },
);

function deriveArgon2(
  { name, nonce, memory, parallelism, passes, secretValue, associatedData },
  password,
  bytes,
) {
  const params = { lanes: parallelism, iter: passes, secret: secretValue, ad: associatedData };
  return load('crypto/openssl.js').openssl.argon2Promise(name, password, nonce, memory, bytes, params);
}

const argon2 = derivation(argon2Params, deriveArgon2, { hasPlainRaw: false, fewestBits: 32 });

export default {
  HKDF: derivation(hkdfParams, ({ hash, salt, info }, secret, bytes) =>
    hkdfPromise(hash.name, secret, salt, info, bytes),
  ),
  PBKDF2: derivation(pbkdf2Params, ({ hash, salt, iterations }, secret, bytes) =>
    pbkdf2Promise(secret, salt, iterations, bytes, hash.name),
  ),
  Argon2d: argon2,
  Argon2i: argon2,
  Argon2id: argon2,
};
