// ML-DSA (FIPS 204) and ML-KEM (FIPS 203).

import { fromRaw, toRaw } from '../../keys/raw.js';
import { openssl } from '../../openssl.js';
import { noParams } from '../algorithms.js';
import { dataError, operationFailed, resultOf } from '../failures.js';
import { contextParams, messageSigner, SIGNING } from './signing.js';

const KEY_PARAMS = { generateKey: noParams, importKey: noParams, exportKey: noParams };

/** 2.16.840.1.101.3.4, under which NIST numbers its algorithms. */
const NIST_ALGORITHMS = [0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04];

/** A DER element of fewer than 128 bytes. */
const element = (tag, ...contents) => [tag, contents.length, ...contents];

/** Web Crypto writes the seed alone, where OpenSSL adds the expanded key. */
function seedAsPkcs8(arcs, seed) {
  const version = element(0x02, 0);
  const algorithm = element(0x30, ...element(0x06, ...NIST_ALGORITHMS, ...arcs));
  return new Uint8Array(element(0x30, ...version, ...algorithm, ...element(0x04, ...element(0x80, ...seed))));
}

const latticePair = (usages, arcs) => ({
  usages,
  job: ({ name }) => [name],
  describe({ name }, keyObject) {
    if (keyObject.asymmetricKeyType !== name.toLowerCase()) throw dataError('Invalid key type');
    return { name };
  },
  rawFormats: ['raw-public', 'raw-seed'],
  fromRaw: ({ name }, format, bytes) => fromRaw(name, format, bytes),
  toPkcs8: (handle) => seedAsPkcs8(arcs, toRaw(handle, 'raw-seed')),
});

const mlDsa = (arc) => ({
  params: { ...KEY_PARAMS, sign: contextParams, verify: contextParams },
  pair: {
    ...latticePair(SIGNING, [3, arc]),
    kty: 'AKP',
    jwkAlg: ({ name }) => name,
    checkJwk({ alg }, { name }) {
      if (alg !== name) throw dataError('JWK "alg" Parameter and algorithm name mismatch');
    },
  },
  ...messageSigner,
});

const ENCAPSULATING = {
  public: ['encapsulateKey', 'encapsulateBits'],
  private: ['decapsulateKey', 'decapsulateBits'],
};

const mlKem = (arc) => ({
  params: { ...KEY_PARAMS, encapsulate: noParams, decapsulate: noParams },
  pair: latticePair(ENCAPSULATING, [4, arc]),
  encapsulate: ({ handle }) =>
    openssl
      .encapsulatePromise(handle)
      .then(([secret, sealed]) => ({ sharedKey: secret.buffer, ciphertext: sealed.buffer }), operationFailed),
  decapsulate: ({ handle }, ciphertext) => resultOf(openssl.decapsulatePromise(handle, ciphertext)),
});

export default {
  'ML-DSA-44': mlDsa(17),
  'ML-DSA-65': mlDsa(18),
  'ML-DSA-87': mlDsa(19),
  'ML-KEM-512': mlKem(1),
  'ML-KEM-768': mlKem(2),
  'ML-KEM-1024': mlKem(3),
};
