import { constantTimeEqual, digestPromise } from 'native:crypto';
import { load } from 'native:loader';
import { hashIdentifier, noParams } from '../algorithms.js';
import { dataError, notSupported, operationError, operationFailed, resultOf } from '../failures.js';
import { bufferSource, dictionary, optional, unsignedLong } from '../idl.js';

/** The size of each hash's block, which is the default length of its HMAC key. */
const BLOCK_BITS = { 'SHA-1': 512, 'SHA-256': 512, 'SHA-384': 1024, 'SHA-512': 1024 };

function keyParams(name, members, refuseZero) {
  return dictionary(name, { ...members, length: optional(unsignedLong) }, ({ length }) => {
    if (length === 0) throw refuseZero(`${name}.length cannot be 0`);
    if (length % 8 > 0) throw notSupported(`Unsupported ${name}.length`);
  });
}

function checkedLength({ length }, bits) {
  if (bits === 0) throw dataError('Zero-length key is not supported');
  if (length !== undefined && length !== bits) throw dataError('Invalid key length');
  return bits;
}

/** @param {(params: object, key: object, data: Uint8Array) => Promise<Buffer>} authenticate */
function mac(prefix, members, signParams, secret, authenticate) {
  const importKey = keyParams(`${prefix}ImportParams`, members, dataError);
  const generateKey = keyParams(`${prefix}KeyGenParams`, members, operationError);
  return {
    params: {
      generateKey,
      importKey,
      getKeyLength: importKey,
      exportKey: noParams,
      sign: signParams,
      verify: signParams,
    },
    secret: { usages: ['sign', 'verify'], ...secret },
    sign: (params, key, data) => resultOf(authenticate(params, key, data)),
    verify(params, key, data, signature) {
      const claimed = new Uint8Array(signature);
      return authenticate(params, key, data).then(
        (actual) => constantTimeEqual(claimed, actual),
        operationFailed,
      );
    },
  };
}

const hmacKeys = {
  noun: 'HMAC',
  hasPlainRaw: true,
  describe: (params, bits) => ({ name: 'HMAC', length: checkedLength(params, bits), hash: params.hash }),
  length({ length, hash }) {
    const bits = length ?? BLOCK_BITS[hash.name];
    if (bits === undefined) throw notSupported('Explicit algorithm length member is required');
    return bits;
  },
  jwkAlg: ({ hash }) => (hash.name in BLOCK_BITS ? hash.name.replace('SHA-', 'HS') : undefined),
};

const kmacParams = dictionary(
  'KmacParams',
  { outputLength: unsignedLong, customization: optional(bufferSource) },
  ({ outputLength }) => {
    if (outputLength % 8 !== 0) throw notSupported('Unsupported KmacParams outputLength');
  },
);

function kmac(strength) {
  const name = `KMAC${strength}`;
  const keys = {
    noun: name,
    describe: (params, bits) => ({ name, length: checkedLength(params, bits) }),
    length: ({ length }) => length ?? strength,
    jwkAlg: () => `K${strength}`,
  };
  return mac('Kmac', {}, kmacParams, keys, ({ customization, outputLength }, { handle }, data) =>
    load('crypto/openssl.js').openssl.kmacPromise(name, handle, data, customization, outputLength / 8),
  );
}

export default {
  HMAC: mac('Hmac', { hash: hashIdentifier }, noParams, hmacKeys, (_, { algorithm, handle }, data) =>
    digestPromise(algorithm.hash.name, handle, data),
  ),
  KMAC128: kmac(128),
  KMAC256: kmac(256),
};
