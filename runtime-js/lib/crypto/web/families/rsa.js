import { describeHash } from 'native:crypto';
import { outOfRange } from '../../../internal/errors.js';
import { openssl } from '../../openssl.js';
import { hashIdentifier, noParams } from '../algorithms.js';
import { dataError, operationError, operationFailed, resultOf } from '../failures.js';
import { bigInteger, bufferSource, dictionary, optional, unsignedLong } from '../idl.js';
import { algMismatch } from '../keys.js';
import { SIGNING, signer } from './signing.js';

const generateKey = dictionary(
  'RsaHashedKeyGenParams',
  { modulusLength: unsignedLong, publicExponent: bigInteger, hash: hashIdentifier },
  ({ publicExponent }) => {
    if (publicExponent.subarray(0, -4).some(Boolean))
      throw operationError('The publicExponent must be equivalent to an unsigned 32-bit value');
  },
);

const importKey = dictionary('RsaHashedImportParams', { hash: hashIdentifier });

function describe({ name, hash, publicExponent }, keyObject, handle) {
  if (keyObject.asymmetricKeyType !== 'rsa') throw dataError('Invalid key type');
  return {
    name,
    modulusLength: handle.bits,
    publicExponent: publicExponent ?? new Uint8Array(handle.number('e')),
    hash,
  };
}

/** @param {(bits: string) => string} nameFor The `alg` for a hash of the SHA-1 or SHA-2 family. */
function rsa(usages, nameFor, operations) {
  const jwkAlg = ({ hash }) =>
    hash.name.startsWith('SHA-') ? nameFor(hash.name.slice('SHA-'.length)) : undefined;
  return {
    params: { generateKey, importKey, exportKey: noParams, ...operations },
    pair: {
      usages,
      job: ({ modulusLength, publicExponent }) => [
        'RSA',
        { bits: modulusLength, e: { bigEndian: publicExponent } },
      ],
      describe,
      kty: 'RSA',
      jwkAlg,
      checkJwk(jwk, params) {
        const alg = jwkAlg(params);
        if (jwk.alg !== undefined && alg !== undefined && jwk.alg !== alg) throw algMismatch();
      },
    },
  };
}

const pssParams = dictionary('RsaPssParams', { saltLength: unsignedLong });
const oaepParams = dictionary('RsaOaepParams', { label: optional(bufferSource) });

function planPss({ saltLength }, { algorithm: { hash, modulusLength } }) {
  const longest = Math.ceil((modulusLength - 1) / 8) - describeHash(hash.name)[0] - 2;
  if (saltLength > longest)
    operationFailed(outOfRange('algorithm.saltLength', `>= 0 && <= ${longest}`, saltLength));
  return { hash: hash.name, options: { 'pad-mode': 'pss', saltlen: saltLength } };
}

const oaep =
  (encrypts) =>
  ({ label }, { handle, algorithm }, data) => {
    const options = {
      'pad-mode': 'oaep',
      digest: algorithm.hash.name,
      'oaep-label': label?.length > 0 ? label : undefined,
    };
    return resultOf(openssl.rsaCipherPromise(handle, encrypts, !encrypts, data, options));
  };

export default {
  'RSASSA-PKCS1-v1_5': {
    ...rsa(SIGNING, (bits) => `RS${bits}`, { sign: noParams, verify: noParams }),
    ...signer((_, { algorithm }) => ({ hash: algorithm.hash.name })),
  },
  'RSA-PSS': {
    ...rsa(SIGNING, (bits) => `PS${bits}`, { sign: pssParams, verify: pssParams }),
    ...signer(planPss),
  },
  'RSA-OAEP': {
    ...rsa(
      { public: ['encrypt', 'wrapKey'], private: ['decrypt', 'unwrapKey'] },
      (bits) => (bits === '1' ? 'RSA-OAEP' : `RSA-OAEP-${bits}`),
      { encrypt: oaepParams, decrypt: oaepParams },
    ),
    encrypt: oaep(true),
    decrypt: oaep(false),
  },
};
