// Signing and agreeing on elliptic curves: NIST's, Edwards' and Montgomery's.

import { fromRaw, toRaw } from '../../keys/raw.js';
import { openssl } from '../../openssl.js';
import { hashIdentifier, noParams } from '../algorithms.js';
import { dataError, invalidAccess, notSupported, operationError, operationFailed } from '../failures.js';
import { cryptoKey, dictionary, string } from '../idl.js';
import { algMismatch } from '../keys.js';
import { contextParams, messageSigner, SIGNING, signer } from './signing.js';

const CURVES = {
  __proto__: null,
  'P-256': { group: 'prime256v1', width: 32, alg: 'ES256' },
  'P-384': { group: 'secp384r1', width: 48, alg: 'ES384' },
  'P-521': { group: 'secp521r1', width: 66, alg: 'ES512' },
};

const AGREEING = { public: [], private: ['deriveKey', 'deriveBits'] };

const curveParams = (name) =>
  dictionary(name, { namedCurve: string }, ({ namedCurve }) => {
    if (!(namedCurve in CURVES)) throw notSupported('Unrecognized namedCurve');
  });

const NIST_KEY_PARAMS = {
  generateKey: curveParams('EcKeyGenParams'),
  importKey: curveParams('EcKeyImportParams'),
  exportKey: noParams,
};

const nistPair = (usages) => ({
  usages,
  job: ({ namedCurve }) => ['EC', { group: CURVES[namedCurve].group }],
  describe({ name, namedCurve }, keyObject, handle) {
    if (keyObject.asymmetricKeyType !== 'ec') throw dataError('Invalid key type');
    if (!handle.isValid(keyObject.type === 'private')) throw dataError('Invalid keyData');
    if (handle.text('group') !== CURVES[namedCurve].group) throw dataError('Named curve mismatch');
    return { name, namedCurve };
  },
  kty: 'EC',
  jwkAlg: () => undefined,
  checkJwk({ crv, alg }, { name, namedCurve }) {
    if (crv !== namedCurve) throw dataError('JWK "crv" does not match the requested algorithm');
    if (name === 'ECDSA' && alg !== undefined && alg !== CURVES[namedCurve].alg) throw algMismatch();
  },
  hasPlainRaw: true,
  rawFormats: ['raw-public'],
  fromRaw: ({ namedCurve }, format, bytes) => fromRaw('ec', format, bytes, namedCurve),
  // A point that came compressed leaves whole.
  toSpki: (handle) =>
    fromRaw('ec', 'raw-public', toRaw(handle, 'raw-public'), handle.text('group')).encodePublic(
      'spki',
      false,
    ),
});

const OCTET_KEY_PARAMS = { generateKey: noParams, importKey: noParams, exportKey: noParams };

const octetPair = (usages) => ({
  usages,
  job: ({ name }) => [name],
  describe({ name }, keyObject) {
    if (keyObject.asymmetricKeyType !== name.toLowerCase()) throw dataError('Invalid key type');
    return { name };
  },
  kty: 'OKP',
  jwkAlg: ({ name }) => (usages === SIGNING ? name : undefined),
  checkJwk({ crv, alg }, { name }) {
    if (crv !== name) throw dataError('JWK "crv" Parameter and algorithm name mismatch');
    if (usages === SIGNING && alg !== undefined && alg !== name && alg !== 'EdDSA') throw algMismatch();
  },
  hasPlainRaw: true,
  rawFormats: ['raw-public'],
  fromRaw: ({ name }, format, bytes) => fromRaw(name, format, bytes),
});

const agreementParams = (name) =>
  dictionary('EcdhKeyDeriveParams', { public: cryptoKey }, ({ public: peer }) => {
    if (peer.type !== 'public') throw invalidAccess('algorithm.public must be a public key');
    if (peer.algorithm.name !== name) throw invalidAccess('key algorithm mismatch');
  });

function firstBits(secret, length) {
  if (length === null) return secret.buffer;
  if (length > secret.length * 8) throw operationError('derived bit length is too small');
  const bits = new Uint8Array(secret.subarray(0, Math.ceil(length / 8)));
  secret.fill(0);
  if (length % 8 > 0) bits[bits.length - 1] &= 0xff00 >> (length % 8);
  return bits.buffer;
}

function deriveBits({ public: peer }, own, length) {
  if (peer.algorithm.namedCurve !== own.algorithm.namedCurve) throw invalidAccess('Named curve mismatch');
  return openssl
    .diffieHellmanPromise(own.handle, peer.handle)
    .then((secret) => firstBits(secret, length), operationFailed);
}

const ecdsaParams = dictionary('EcdsaParams', { hash: hashIdentifier });

const edwards = (params) => ({
  params: { ...OCTET_KEY_PARAMS, sign: params, verify: params },
  pair: octetPair(SIGNING),
  ...messageSigner,
});

const montgomery = (name) => ({
  params: { ...OCTET_KEY_PARAMS, deriveBits: agreementParams(name) },
  pair: octetPair(AGREEING),
  deriveBits,
});

export default {
  ECDSA: {
    params: { ...NIST_KEY_PARAMS, sign: ecdsaParams, verify: ecdsaParams },
    pair: nistPair(SIGNING),
    ...signer(({ hash }, { algorithm }) => ({ hash: hash.name, width: CURVES[algorithm.namedCurve].width })),
  },
  ECDH: {
    params: { ...NIST_KEY_PARAMS, deriveBits: agreementParams('ECDH') },
    pair: nistPair(AGREEING),
    deriveBits,
  },
  Ed25519: edwards(noParams),
  Ed448: edwards(contextParams),
  X25519: montgomery('X25519'),
  X448: montgomery('X448'),
};
