// Ciphers are not implemented. A call that is wrong on Node too gets Node's error, and any other says what is missing.

import { codedError, notImplemented } from '../internal/errors.js';
import { validateString } from '../internal/validators.js';
import { secretOf, validateData } from './arguments.js';

/** The modes of AES whose initialization vector has one size. */
const IV_BYTES = { cbc: 16, cfb: 16, cfb1: 16, cfb8: 16, ctr: 16, ecb: 0, ofb: 16 };

function refuse(name, cipher, key, iv) {
  validateString(cipher, 'cipher');
  const keyBytes = secretOf(key, 'key').byteLength;
  if (iv !== null) validateData(iv, 'iv');
  const [, bits, mode] =
    /^aes-(128|192|256)-(cbc|cfb[18]?|ctr|ecb|ofb|gcm|ccm|ocb)$/.exec(cipher.toLowerCase()) ?? [];
  if (mode in IV_BYTES && secretOf(iv ?? '', 'iv').byteLength !== IV_BYTES[mode])
    throw codedError(TypeError, 'ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector');
  if (bits && keyBytes * 8 !== Number(bits))
    throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
  throw notImplemented(`crypto.${name}`);
}

export function Cipheriv(cipher, key, iv) {
  refuse('Cipheriv', cipher, key, iv);
}

export function Decipheriv(cipher, key, iv) {
  refuse('Decipheriv', cipher, key, iv);
}

export const createCipheriv = (cipher, key, iv) => refuse('createCipheriv', cipher, key, iv);

export const createDecipheriv = (cipher, key, iv) => refuse('createDecipheriv', cipher, key, iv);
