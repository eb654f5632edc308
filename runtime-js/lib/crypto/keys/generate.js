// `generateKey` and `generateKeyPair`.

import { describeHash, generateSecret, generateSecretSync } from 'native:crypto';
import { Buffer } from '../../buffer/buffer.js';
import { codedError, invalidArgValue } from '../../internal/errors.js';
import {
  validateBuffer,
  validateFunction,
  validateInt32,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../../internal/validators.js';
import { openssl } from '../openssl.js';
import { encodeKey, readEncoding } from './encoding.js';
import { isAsymmetricType, keyObjectOf } from './objects.js';

const isGiven = (value) => value !== undefined && value !== null;

function keySize(type, options) {
  validateString(type, 'type');
  validateObject(options, 'options');
  const { length } = options;
  if (type === 'hmac') validateInt32(length, 'options.length', 8);
  else if (type === 'aes') validateOneOf(length, 'options.length', [128, 192, 256]);
  else throw invalidArgValue('type', type, 'must be a supported key type');
  return length >> 3;
}

export function generateKey(type, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  generateSecret(keySize(type, options), (error, handle) =>
    error ? callback(error) : callback(null, keyObjectOf('secret', handle)),
  );
}

export const generateKeySync = (type, options) =>
  keyObjectOf('secret', generateSecretSync(keySize(type, options)));

function largeNumber(value) {
  const bigEndian = Buffer.alloc(4);
  bigEndian.writeUInt32BE(value);
  return { bigEndian };
}

function rsaParams({ modulusLength, publicExponent }) {
  validateUint32(modulusLength, 'options.modulusLength');
  if (isGiven(publicExponent)) validateUint32(publicExponent, 'options.publicExponent');
  return { bits: modulusLength, e: largeNumber(publicExponent ?? 0x10001) };
}

/** Reads a hash that also has a deprecated option, and gives its size and name. */
function pssHash(options, oldName, role) {
  const name = `${oldName}Algorithm`;
  const { [oldName]: old, [name]: hash = old } = options;
  if (old !== undefined) {
    const message = `"options.${oldName}" is deprecated, use "options.${name}" instead.`;
    process.emitWarning(message, 'DeprecationWarning', 'DEP0154');
    validateString(old, `options.${oldName}`);
  }
  if (hash === undefined) return undefined;
  validateString(hash, `options.${name}`);
  if (old !== undefined && old !== hash) throw invalidArgValue(`options.${oldName}`, old);
  const [size, , canonical] = describeHash(hash) ?? [];
  if (!canonical) throw codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid ${role}: ${hash}`);
  return { size, name: canonical };
}

function pssParams(options) {
  const params = rsaParams(options);
  const { saltLength } = options;
  if (saltLength !== undefined) validateInt32(saltLength, 'options.saltLength', 0);
  const hash = pssHash(options, 'hash', 'digest');
  const maskHash = pssHash(options, 'mgf1Hash', 'MGF1 digest') ?? hash;
  // The defaults are those of RFC 8017.
  return { ...params, digest: hash?.name, 'mgf1-digest': maskHash?.name, saltlen: saltLength ?? hash?.size };
}

function dsaParams({ modulusLength, divisorLength }) {
  validateUint32(modulusLength, 'options.modulusLength');
  if (isGiven(divisorLength)) validateInt32(divisorLength, 'options.divisorLength', 0);
  return { pbits: modulusLength, qbits: divisorLength ?? undefined };
}

function ecParams({ namedCurve, paramEncoding }) {
  validateString(namedCurve, 'options.namedCurve');
  if (isGiven(paramEncoding) && paramEncoding !== 'named' && paramEncoding !== 'explicit')
    throw invalidArgValue('options.paramEncoding', paramEncoding);
  const encoding = paramEncoding === 'explicit' ? 'explicit' : 'named_curve';
  return { group: openssl.describeCurve(namedCurve)[0], encoding };
}

function refuseTogether(options, first, others) {
  const second = others.find((name) => isGiven(options[name]));
  if (second === undefined) return;
  const message = `Option "${first}" cannot be used in combination with option "${second}"`;
  throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
}

function dhJob(options) {
  const { group, prime, primeLength, generator } = options;
  const inDomain = (bigEndian) => ['DH', { p: { bigEndian }, g: largeNumber(generator ?? 2) }, 'given'];
  if (isGiven(group)) {
    refuseTogether(options, 'group', ['prime', 'primeLength', 'generator']);
    validateString(group, 'options.group');
    return inDomain(openssl.groupPrime(group));
  }
  if (isGiven(prime)) {
    refuseTogether(options, 'prime', ['primeLength']);
    validateBuffer(prime, 'options.prime');
  } else if (isGiven(primeLength)) {
    validateInt32(primeLength, 'options.primeLength', 0);
  } else {
    const message = 'At least one of the group, prime, or primeLength options is required';
    throw codedError(TypeError, 'ERR_MISSING_OPTION', message);
  }
  if (isGiven(generator)) validateInt32(generator, 'options.generator', 0);
  return isGiven(prime)
    ? inDomain(prime)
    : ['DH', { pbits: primeLength, 'safeprime-generator': generator ?? 2 }, 'new'];
}

/** The arguments of the native job, for the types that have options. */
const JOBS = {
  rsa: (options) => ['RSA', rsaParams(options)],
  'rsa-pss': (options) => ['RSA-PSS', pssParams(options)],
  dsa: (options) => ['DSA', dsaParams(options), 'new'],
  ec: (options) => ['EC', ecParams(options)],
  dh: dhJob,
};

/** Gives the function that turns a new key into the half of the pair that `options` ask for. */
function halfMaker(options, keyType, type) {
  const name = `options.${keyType}KeyEncoding`;
  const given = options?.[`${keyType}KeyEncoding`];
  if (!isGiven(given)) return (handle) => keyObjectOf(keyType, handle);
  if (typeof given !== 'object') throw invalidArgValue(name, given);
  const encoding = readEncoding(given, name, keyType, type);
  if (encoding.cipher !== undefined && !openssl.describeCipher(encoding.cipher))
    throw codedError(Error, 'ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
  return (handle) => encodeKey(handle, encoding);
}

function plan(type, options) {
  validateString(type, 'type');
  const [toPublic, toPrivate] = [halfMaker(options, 'public', type), halfMaker(options, 'private', type)];
  if (!isAsymmetricType(type)) throw invalidArgValue('type', type, 'must be a supported key type');
  if (options !== undefined || type in JOBS) validateObject(options, 'options');
  return {
    job: JOBS[type]?.(options) ?? [type],
    toPair: (handle) => ({ publicKey: toPublic(handle), privateKey: toPrivate(handle) }),
  };
}

export function generateKeyPairSync(type, options) {
  const { job, toPair } = plan(type, options);
  return toPair(openssl.generateKeyPairSync(...job));
}

export function generateKeyPair(type, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  const { job, toPair } = plan(type, options);
  openssl.generateKeyPair(...job, (error, handle) => {
    if (error) return callback(error);
    let pair;
    try {
      pair = toPair(handle);
    } catch (failure) {
      return callback(failure);
    }
    callback(null, pair.publicKey, pair.privateKey);
  });
}

Object.defineProperty(generateKeyPair, Symbol.for('nodejs.util.promisify.custom'), {
  configurable: true,
  value: (type, options) =>
    new Promise((resolve, reject) => {
      generateKeyPair(type, options, (error, publicKey, privateKey) =>
        error ? reject(error) : resolve({ publicKey, privateKey }),
      );
    }),
});
