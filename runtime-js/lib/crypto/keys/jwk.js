// Asymmetric keys to and from JSON Web Keys: RFC 7518, RFC 8037, and the draft for ML-DSA.

import { Buffer } from '../../buffer/buffer.js';
import { codedError } from '../../internal/errors.js';
import { validateOneOf, validateString } from '../../internal/validators.js';
import { openssl } from '../openssl.js';
import { asymmetricTypeOf } from './objects.js';
import { fromRaw, toRaw } from './raw.js';

/** OpenSSL's name for each member. */
const RSA_PUBLIC = { n: 'n', e: 'e' };
const RSA_PRIVATE = {
  ...RSA_PUBLIC,
  d: 'd',
  p: 'rsa-factor1',
  q: 'rsa-factor2',
  dp: 'rsa-exponent1',
  dq: 'rsa-exponent2',
  qi: 'rsa-coefficient1',
};

/** OpenSSL's name for each curve. */
const CURVES = { 'P-256': 'prime256v1', secp256k1: 'secp256k1', 'P-384': 'secp384r1', 'P-521': 'secp521r1' };
const OCTET_CURVES = ['Ed25519', 'Ed448', 'X25519', 'X448'];
const ML_DSA = ['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'];

const toText = (bytes) => bytes.toString('base64url');

function rsaToJwk(handle, isPrivate) {
  const jwk = { kty: 'RSA' };
  for (const [member, part] of Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC))
    jwk[member] = handle.number(part)?.toString('base64url');
  return jwk;
}

function ecToJwk(handle, isPrivate) {
  const curve = handle.text('group');
  const crv = Object.keys(CURVES).find((name) => CURVES[name] === curve);
  if (!crv)
    throw codedError(Error, 'ERR_CRYPTO_JWK_UNSUPPORTED_CURVE', `Unsupported JWK EC curve: ${curve}.`);
  const point = toRaw(handle, 'raw-public');
  const middle = (point.length + 1) / 2;
  const jwk = { kty: 'EC', x: toText(point.subarray(1, middle)), y: toText(point.subarray(middle)), crv };
  return isPrivate ? { ...jwk, d: toText(toRaw(handle, 'raw-private')) } : jwk;
}

export function toJwk(handle, isPrivate) {
  const type = asymmetricTypeOf(handle);
  if (type === 'rsa') return rsaToJwk(handle, isPrivate);
  if (type === 'ec') return ecToJwk(handle, isPrivate);
  const raw = (format) => toText(toRaw(handle, format));
  const isType = (name) => name.toLowerCase() === type;
  const crv = OCTET_CURVES.find(isType);
  if (crv) return { crv, ...(isPrivate && { d: raw('raw-private') }), x: raw('raw-public'), kty: 'OKP' };
  const alg = ML_DSA.find(isType);
  if (alg) return { ...(isPrivate && { priv: raw('raw-seed') }), kty: 'AKP', alg, pub: raw('raw-public') };
  throw codedError(Error, 'ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
}

function member(jwk, name) {
  const text = jwk[name];
  validateString(text, `key.${name}`);
  return Buffer.from(text, 'base64url');
}

function orInvalid(message, make) {
  try {
    return make();
  } catch (error) {
    throw error.code === 'ERR_NO_CRYPTO' ? error : codedError(TypeError, 'ERR_CRYPTO_INVALID_JWK', message);
  }
}

function rsaFromJwk(jwk, isPrivate) {
  const parts = {};
  for (const [name, part] of Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC))
    parts[part] = { bigEndian: member(jwk, name) };
  return orInvalid('Invalid JWK RSA key', () => new openssl.Key('RSA', parts, isPrivate));
}

/** Some writers drop a number's leading zeros, and some add one. */
function inWidth(number, width) {
  const digits = number.subarray(Math.max(0, number.findIndex(Boolean)));
  return Buffer.concat([Buffer.alloc(width - digits.length), digits]);
}

function ecFromJwk(jwk, isPrivate) {
  validateString(jwk.crv, 'key.crv');
  validateOneOf(jwk.crv, 'key.crv', Object.keys(CURVES));
  const [group, , width] = openssl.describeCurve(jwk.crv);
  const [x, y] = [member(jwk, 'x'), member(jwk, 'y')];
  const priv = isPrivate ? { bigEndian: member(jwk, 'd') } : undefined;
  return orInvalid('Invalid JWK EC key', () => {
    const pub = Buffer.concat([Buffer.of(4), inWidth(x, width), inWidth(y, width)]);
    return new openssl.Key('EC', { group, pub, priv }, isPrivate);
  });
}

function octetsFromJwk(jwk, isPrivate) {
  validateString(jwk.crv, 'key.crv');
  validateOneOf(jwk.crv, 'key.crv', OCTET_CURVES);
  const point = member(jwk, 'x');
  const [format, bytes] = isPrivate ? ['raw-private', member(jwk, 'd')] : ['raw-public', point];
  return orInvalid('Invalid JWK data', () => fromRaw(jwk.crv, format, bytes));
}

function mlDsaFromJwk(jwk, isPrivate) {
  validateOneOf(jwk.alg, 'key.alg', ML_DSA);
  const publicKey = member(jwk, 'pub');
  const [format, bytes] = isPrivate ? ['raw-seed', member(jwk, 'priv')] : ['raw-public', publicKey];
  return orInvalid('Invalid JWK data', () => fromRaw(jwk.alg, format, bytes));
}

const READERS = { RSA: rsaFromJwk, EC: ecFromJwk, OKP: octetsFromJwk, AKP: mlDsaFromJwk };

/** The handle of a key. A public one can be taken from a private JWK. */
export function fromJwk(jwk, isPrivate) {
  const { kty } = jwk;
  validateString(kty, 'key.kty');
  validateOneOf(kty, 'key.kty', Object.keys(READERS));
  return READERS[kty](jwk, isPrivate);
}
