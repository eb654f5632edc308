// AES in its modes, and ChaCha20-Poly1305.

import { Buffer } from '../../../buffer/buffer.js';
import { openssl } from '../../openssl.js';
import { noParams } from '../algorithms.js';
import { dataError, operationError, operationFailed, resultOf } from '../failures.js';
import { bufferSource, dictionary, octet, optional, unsignedShort } from '../idl.js';

const BLOCK = 16;
const AES_LENGTHS = [128, 192, 256];
const WRAPPING = ['wrapKey', 'unwrapKey'];
const ENCRYPTING = ['encrypt', 'decrypt', ...WRAPPING];

/** The one that RFC 3394 fixes. */
const WRAPPING_IV = new Uint8Array(8).fill(0xa6);

function requireBytes(bytes, name, length) {
  if (bytes.length !== length) throw operationError(`algorithm.${name} must contain exactly ${length} bytes`);
}

const cipherName = ({ algorithm }, mode) => `aes-${algorithm.length}-${mode}`;

/** @param {(encrypts: boolean, params: object, key: object, data: Uint8Array) => Promise<ArrayBuffer>} run */
const bothWays = (run) => ({
  encrypt: (params, key, data) => run(true, params, key, data),
  decrypt: (params, key, data) => run(false, params, key, data),
});

const aesLength = (name) =>
  dictionary(name, { length: unsignedShort }, ({ length }) => {
    if (!AES_LENGTHS.includes(length)) throw operationError('AES key length must be 128, 192, or 256 bits');
  });

const AES_KEY_PARAMS = {
  generateKey: aesLength('AesKeyGenParams'),
  getKeyLength: aesLength('AesDerivedKeyParams'),
  importKey: noParams,
  exportKey: noParams,
};

function aes(mode, params, run) {
  const wrapsOnly = mode === 'KW';
  const operations = wrapsOnly
    ? { wrapKey: params, unwrapKey: params }
    : { encrypt: params, decrypt: params };
  return {
    params: { ...AES_KEY_PARAMS, ...operations },
    secret: {
      noun: 'an AES',
      usages: wrapsOnly ? WRAPPING : ENCRYPTING,
      hasPlainRaw: mode !== 'OCB',
      describe({ name }, length) {
        if (!AES_LENGTHS.includes(length)) throw dataError('Invalid key length');
        return { name, length };
      },
      length: ({ length }) => length,
      jwkAlg: ({ length }) => `A${length}${mode}`,
    },
    ...bothWays(run),
  };
}

const cbcParams = dictionary('AesCbcParams', { iv: bufferSource }, ({ iv }) => requireBytes(iv, 'iv', BLOCK));

const runCbc = (encrypts, { iv }, key, data) =>
  resultOf(openssl.cipherPromise(cipherName(key, 'cbc'), encrypts, key.handle, iv, data));

const ctrParams = dictionary(
  'AesCtrParams',
  { counter: bufferSource, length: octet },
  ({ counter, length }) => {
    requireBytes(counter, 'counter', BLOCK);
    if (length === 0 || length > BLOCK * 8)
      throw operationError('AES-CTR algorithm.length must be between 1 and 128');
  },
);

/** Only the last `length` bits count, and wrap. OpenSSL's counter is the whole block, so it starts again there. */
function runCtr(encrypts, { counter, length }, key, data) {
  const run = (start, part) =>
    openssl.cipherPromise(cipherName(key, 'ctr'), encrypts, key.handle, start, part);
  const [block, period] = [BigInt(`0x${Buffer.from(counter).toString('hex')}`), 1n << BigInt(length)];
  const [needed, left] = [BigInt(Math.ceil(data.length / BLOCK)), period - (block % period)];
  if (needed <= left) return resultOf(run(counter, data));
  if (needed > period) operationFailed(new Error('The counter would repeat'));
  const wrapped = Buffer.from((block - (block % period)).toString(16).padStart(2 * BLOCK, '0'), 'hex');
  const split = Number(left) * BLOCK;
  const parts = Promise.all([run(counter, data.subarray(0, split)), run(wrapped, data.subarray(split))]);
  return resultOf(parts.then((both) => new Uint8Array(Buffer.concat(both))));
}

function aeadParams(name, tagLengths, checkIv) {
  const members = { iv: bufferSource, tagLength: optional(octet), additionalData: optional(bufferSource) };
  return dictionary('AeadParams', members, ({ iv, tagLength = 128 }) => {
    checkIv?.(iv);
    if (!tagLengths.includes(tagLength))
      throw operationError(`${tagLength} is not a valid ${name} tag length`);
  });
}

function runAead(cipher, encrypts, { iv, additionalData, tagLength = 128 }, key, data) {
  if (!encrypts && data.length < tagLength / 8) throw operationError('The provided data is too small.');
  return resultOf(
    openssl.cipherPromise(cipher, encrypts, key.handle, iv, data, additionalData, tagLength / 8),
  );
}

const gcmParams = aeadParams('AES-GCM', [32, 64, 96, 104, 112, 120, 128]);

function runGcm(encrypts, params, key, data) {
  if (params.iv.length < 12) operationFailed(new Error('Invalid initialization vector'));
  return runAead(cipherName(key, 'gcm'), encrypts, params, key, data);
}

const ocbParams = aeadParams('AES-OCB', [64, 96, 128], (iv) => {
  if (iv.length >= BLOCK) throw operationError('AES-OCB algorithm.iv must be no more than 15 bytes');
});

function runWrap(encrypts, _, key, data) {
  // OpenSSL takes no input for a success.
  if (data.length === 0) operationFailed(new Error('There is no key to wrap or unwrap'));
  return resultOf(
    openssl.cipherPromise(`id-aes${key.algorithm.length}-wrap`, encrypts, key.handle, WRAPPING_IV, data),
  );
}

const chaChaParams = aeadParams('ChaCha20-Poly1305', [128], (iv) => requireBytes(iv, 'iv', 12));

const chaCha = {
  params: {
    generateKey: noParams,
    getKeyLength: noParams,
    importKey: noParams,
    exportKey: noParams,
    encrypt: chaChaParams,
    decrypt: chaChaParams,
  },
  secret: {
    usages: ENCRYPTING,
    describe({ name }, bits) {
      if (bits !== 256) throw dataError('Invalid key length');
      return { name };
    },
    length: () => 256,
    jwkAlg: () => 'C20P',
  },
  ...bothWays((...job) => runAead('chacha20-poly1305', ...job)),
};

export default {
  'AES-CBC': aes('CBC', cbcParams, runCbc),
  'AES-CTR': aes('CTR', ctrParams, runCtr),
  'AES-GCM': aes('GCM', gcmParams, runGcm),
  'AES-OCB': aes('OCB', ocbParams, (encrypts, params, key, data) =>
    runAead(cipherName(key, 'ocb'), encrypts, params, key, data),
  ),
  'AES-KW': aes('KW', noParams, runWrap),
  'ChaCha20-Poly1305': chaCha,
};
