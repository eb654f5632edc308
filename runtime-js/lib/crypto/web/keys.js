// Generating, importing and exporting the keys of any algorithm.
//
// An algorithm's `secret` has:
// - `usages`, and `noun`, its name in errors;
// - `describe(params, bits)`, which gives the key's `algorithm` or refuses that length;
// - `length(params)` in bits for a new key, which is null if any length serves;
// - `jwkAlg(algorithm)`, unless its keys cannot be exported.
//
// An algorithm's `pair` has:
// - `usages`, for `public` and for `private` keys;
// - `job(params)`, the arguments that generate one;
// - `describe(params, keyObject, handle)`, which gives the key's `algorithm` or refuses that key;
// - `kty`, `jwkAlg(algorithm)` and `checkJwk(jwk, params)`, if it has JSON Web Keys;
// - `fromRaw(params, format, bytes)` and `rawFormats`, if it has raw keys;
// - `toSpki(handle)` or `toPkcs8(handle)`, where OpenSSL's form is not Web Crypto's.
//
// Either has `hasPlainRaw` if it is old enough for the format `raw`.

import { generateSecretPromise, Secret } from 'native:crypto';
import { load } from 'native:loader';
import { Buffer } from '../../buffer/buffer.js';
import { keySlot } from '../arguments.js';
import { keyObjectOf } from '../keys/objects.js';
import { findAlgorithm } from './algorithms.js';
import { createCryptoKey } from './crypto-key.js';
import { dataError, invalidAccess, notSupported, operationFailed, syntaxError } from './failures.js';
import { USAGES } from './idl.js';

/** Secret keys do without these. */
const openssl = () => load('crypto/openssl.js').openssl;
const jwkCodec = () => load('crypto/keys/jwk.js');

const TYPE_OF_FORMAT = { spki: 'public', pkcs8: 'private', 'raw-public': 'public', 'raw-seed': 'private' };

const allowedUsages = ({ secret, pair }, type) => (type === 'secret' ? secret.usages : pair.usages[type]);

function checkUsages(algorithm, usages, allowed) {
  if (usages.every((usage) => allowed.includes(usage))) return;
  const noun =
    algorithm.secret?.noun ?? `${/^(E|RSA|X|Ar)/.test(algorithm.name) ? 'an' : 'a'} ${algorithm.name}`;
  throw syntaxError(`Unsupported key usage for ${noun} key`);
}

function generatedKey(type, handle, describe, extractable, usages) {
  if (type !== 'public' && usages.length === 0)
    throw syntaxError('Usages cannot be empty when creating a key.');
  const keyObject = keyObjectOf(type, handle);
  return createCryptoKey({ keyObject, algorithm: describe(keyObject), extractable, usages });
}

export async function generateKey(params, extractable, usages) {
  const { algorithm } = params;
  const { secret, pair } = algorithm;
  checkUsages(algorithm, usages, secret ? secret.usages : [...pair.usages.public, ...pair.usages.private]);
  if (secret) {
    const bits = secret.length(params);
    const handle = await generateSecretPromise(bits / 8).catch(operationFailed);
    return generatedKey('secret', handle, () => secret.describe(params, bits), extractable, usages);
  }
  const handle = await openssl()
    .generateKeyPairPromise(...pair.job(params))
    .catch(operationFailed);
  const half = (type, isExtractable) => {
    const own = usages.filter((usage) => pair.usages[type].includes(usage));
    return generatedKey(
      type,
      handle,
      (keyObject) => pair.describe(params, keyObject, handle),
      isExtractable,
      own,
    );
  };
  return { publicKey: half('public', true), privateKey: half('private', extractable) };
}

const unableToImport = (name, format) => notSupported(`Unable to import ${name} using ${format} format`);

function checkImport(algorithm, type, extractable, usages) {
  if (type === 'secret' && extractable && !algorithm.secret.jwkAlg)
    throw syntaxError(`${algorithm.name} keys are not extractable`);
  checkUsages(algorithm, usages, allowedUsages(algorithm, type));
}

export function fromKeyObject(keyObject, params, extractable, usages) {
  const { secret, pair } = params.algorithm;
  const { type, handle } = keySlot.of(keyObject);
  if ((type === 'secret') !== Boolean(secret)) throw notSupported('Unrecognized algorithm name');
  checkImport(params.algorithm, type, extractable, usages);
  const algorithm = secret
    ? secret.describe(params, handle.byteLength * 8)
    : pair.describe(params, keyObject, handle);
  if (type !== 'public' && usages.length === 0)
    throw syntaxError(`Usages cannot be empty when importing a ${type} key.`);
  return createCryptoKey({ keyObject, algorithm, extractable, usages });
}

function orInvalid(read) {
  try {
    return read();
  } catch (error) {
    throw error.code === 'ERR_NO_CRYPTO' ? error : dataError('Invalid keyData', error);
  }
}

/** What every JSON Web Key must agree on with the call. */
function checkJwkUse(jwk, algorithm, extractable, usages) {
  const use = algorithm.sign ? 'sig' : 'enc';
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== use)
    throw dataError('Invalid JWK "use" Parameter');
  if (jwk.key_ops !== undefined) {
    const known = jwk.key_ops.filter((operation) => USAGES.includes(operation));
    if (new Set(known).size !== known.length) throw dataError('Duplicate key operation');
    if (!usages.every((usage) => known.includes(usage))) throw dataError('Key operations and usage mismatch');
  }
  if (jwk.ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
}

function checkKty(jwk, kty) {
  if (!jwk.kty) throw dataError('Invalid keyData');
  if (jwk.kty !== kty) throw dataError('Invalid JWK "kty" Parameter');
}

export const algMismatch = () => dataError('JWK "alg" does not match the requested algorithm');

function readSecret(format, data, params, extractable, usages) {
  const { algorithm } = params;
  const { secret } = algorithm;
  checkImport(algorithm, 'secret', extractable, usages);
  if (format === 'raw-secret' || (format === 'raw' && secret.hasPlainRaw)) return new Secret(data);
  if (format !== 'jwk' || !secret.jwkAlg) throw unableToImport(algorithm.name, format);
  checkKty(data, 'oct');
  checkJwkUse(data, algorithm, extractable, usages);
  if (data.k === undefined) throw dataError('Invalid keyData');
  const handle = new Secret(Buffer.from(data.k, 'base64url'));
  const alg = secret.jwkAlg(secret.describe(params, handle.byteLength * 8));
  if (data.alg !== undefined && alg !== undefined && data.alg !== alg) throw algMismatch();
  return handle;
}

function readAsymmetricJwk(jwk, params, extractable, usages) {
  const { algorithm } = params;
  checkKty(jwk, algorithm.pair.kty);
  checkJwkUse(jwk, algorithm, extractable, usages);
  algorithm.pair.checkJwk(jwk, params);
  const type = (jwk.kty === 'AKP' ? jwk.priv : jwk.d) === undefined ? 'public' : 'private';
  checkImport(algorithm, type, extractable, usages);
  const { fromJwk, toJwk } = jwkCodec();
  const handle = orInvalid(() => fromJwk(jwk, type === 'private'));
  // These private keys were made from their secret alone, so the public part that was given is still unchecked.
  const member = { OKP: 'x', AKP: 'pub' }[jwk.kty];
  if (
    member &&
    type === 'private' &&
    Buffer.from(jwk[member], 'base64url').toString('base64url') !== toJwk(handle, false)[member]
  )
    throw dataError('Invalid keyData');
  return keyObjectOf(type, handle);
}

function readAsymmetric(given, data, params, extractable, usages) {
  const { algorithm } = params;
  const { pair } = algorithm;
  const format = given === 'raw' && pair.hasPlainRaw ? 'raw-public' : given;
  if (format === 'jwk' && pair.kty) return readAsymmetricJwk(data, params, extractable, usages);
  const isDer = format === 'spki' || format === 'pkcs8';
  if (!isDer && !pair.rawFormats?.includes(format)) throw unableToImport(algorithm.name, given);
  const type = TYPE_OF_FORMAT[format];
  checkImport(algorithm, type, extractable, usages);
  const read = () =>
    isDer
      ? openssl().decodeKey(data, format, undefined, type === 'private')
      : pair.fromRaw(params, format, data);
  return keyObjectOf(type, orInvalid(read));
}

export function importKey(format, data, params, extractable, usages) {
  const keyObject = params.algorithm.secret
    ? keyObjectOf('secret', readSecret(format, data, params, extractable, usages))
    : readAsymmetric(format, data, params, extractable, usages);
  return fromKeyObject(keyObject, params, extractable, usages);
}

function exportJwk({ type, handle, algorithm, extractable, usages }, { jwkAlg }) {
  const alg = jwkAlg(algorithm);
  const material =
    type === 'secret'
      ? { kty: 'oct', k: handle.reveal().toString('base64url') }
      : jwkCodec().toJwk(handle, type === 'private');
  return { key_ops: [...usages], ext: extractable, ...(alg && { alg }), ...material };
}

/** Undefined if the key has no such form. */
function encode(given, key, { secret, pair }) {
  const { type, handle } = key;
  if (given === 'jwk') return secret || pair.kty ? exportJwk(key, secret ?? pair) : undefined;
  if (secret)
    return given === 'raw-secret' || (given === 'raw' && secret.hasPlainRaw)
      ? handle.reveal().buffer
      : undefined;
  const format = given === 'raw' && pair.hasPlainRaw ? 'raw-public' : given;
  if (TYPE_OF_FORMAT[format] !== type) return undefined;
  if (format === 'spki') return (pair.toSpki?.(handle) ?? handle.encodePublic('spki', false)).buffer;
  if (format === 'pkcs8') return (pair.toPkcs8?.(handle) ?? handle.encodePrivate('pkcs8', false)).buffer;
  return pair.rawFormats?.includes(format)
    ? load('crypto/keys/raw.js').toRaw(handle, format).buffer
    : undefined;
}

/** An `ArrayBuffer`, or a JSON Web Key. */
export function exportKey(format, key) {
  const algorithm = findAlgorithm(key.algorithm.name);
  if (!algorithm.params.exportKey) throw notSupported(`${algorithm.name} key export is not supported`);
  if (!key.extractable) throw invalidAccess('key is not extractable');
  let exported;
  try {
    exported = encode(format, key, algorithm);
  } catch (error) {
    operationFailed(error);
  }
  if (exported === undefined)
    throw notSupported(`Unable to export ${algorithm.name} ${key.type} key using ${format} format`);
  return exported;
}

export function publicKeyOf({ type, handle, algorithm }, usages) {
  if (type !== 'private')
    throw (type === 'secret' ? notSupported : invalidAccess)('key must be a private key');
  checkImport(findAlgorithm(algorithm.name), 'public', true, usages);
  return createCryptoKey({ keyObject: keyObjectOf('public', handle), algorithm, extractable: true, usages });
}
