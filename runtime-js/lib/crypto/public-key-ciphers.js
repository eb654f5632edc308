// RSA encryption, and key encapsulation.

import { describeHash } from 'native:crypto';
import { codedError } from '../internal/errors.js';
import { validateFunction, validateString, validateUint32 } from '../internal/validators.js';
import { bytesOf } from './arguments.js';
import { privateHandleOf, publicHandleOf } from './keys/input.js';
import { openssl } from './openssl.js';

const PKCS1_PADDING = 1;
const OAEP_PADDING = 4;

function oaepParams({ oaepHash, oaepLabel, encoding }) {
  if (oaepHash !== undefined) validateString(oaepHash, 'key.oaepHash');
  const label = oaepLabel === undefined ? undefined : bytesOf(oaepLabel, 'key.oaepLabel', encoding);
  const digest = oaepHash === undefined ? undefined : describeHash(oaepHash)?.[2];
  if (oaepHash !== undefined && digest === undefined)
    throw codedError(Error, 'ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
  return { digest, 'oaep-label': label?.byteLength > 0 ? label : undefined };
}

function rsaCipher(encrypts, isPrivate, key, buffer) {
  const options = typeof key === 'object' && key !== null ? key : {};
  const oaep = oaepParams(options);
  const handle = isPrivate ? privateHandleOf(key) : publicHandleOf(key);
  const data = bytesOf(buffer, 'buffer', options.encoding);
  // Encrypting with the private key is signing, which has no OAEP.
  const isSigning = encrypts === isPrivate;
  const padding = options.padding || (isSigning ? PKCS1_PADDING : OAEP_PADDING);
  validateUint32(padding, 'key.padding');
  const params = { 'pad-mode': padding, ...(padding === OAEP_PADDING && oaep) };
  // Without this, the time that a failure takes gives the plain text away. An OpenSSL that lacks it refuses.
  if (!encrypts && isPrivate && padding === PKCS1_PADDING) params['implicit-rejection'] = 1;
  return openssl.rsaCipherSync(handle, encrypts, isPrivate, data, params);
}

export const publicEncrypt = (key, buffer) => rsaCipher(true, false, key, buffer);

export const privateDecrypt = (key, buffer) => rsaCipher(false, true, key, buffer);

export const privateEncrypt = (key, buffer) => rsaCipher(true, true, key, buffer);

export const publicDecrypt = (key, buffer) => rsaCipher(false, false, key, buffer);

const named = ([sharedKey, ciphertext]) => ({ sharedKey, ciphertext });

/** Node's jobs give no reason. */
const derivationFailed = (cause) =>
  codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Deriving bits failed', { cause });

export function encapsulate(key, callback) {
  if (callback === undefined) return named(openssl.encapsulateSync(publicHandleOf(key)));
  validateFunction(callback, 'callback');
  openssl.encapsulate(publicHandleOf(key), (error, pair) =>
    error ? callback(derivationFailed(error)) : callback(null, named(pair)),
  );
}

export function decapsulate(key, ciphertext, callback) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  const job = [privateHandleOf(key), bytesOf(ciphertext, 'ciphertext')];
  if (callback === undefined) return openssl.decapsulateSync(...job);
  openssl.decapsulate(...job, (error, secret) =>
    error ? callback(derivationFailed(error)) : callback(null, secret),
  );
}
