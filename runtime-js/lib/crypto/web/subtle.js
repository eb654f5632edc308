import { Buffer } from '../../buffer/buffer.js';
import { codedError, illegalConstructor, invalidThis } from '../../internal/errors.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { load } from 'native:loader';
import { normalize, tryToNormalize, warnExperimental } from './algorithms.js';
import { dataError, invalidAccess } from './failures.js';
import * as idl from './idl.js';

/** A script that only hashes does without it. */
const keys = () => load('crypto/web/keys.js');

const ORDINALS = ['1st', '2nd', '3rd', '4th', '5th', '6th', '7th'];

/** Gives the function that checks the receiver of `method`, and converts its arguments. */
function signature(method, conversions, required = conversions.length) {
  const failure = `Failed to execute '${method}' on 'SubtleCrypto':`;
  const places = conversions.map((_, index) => `${failure} ${ORDINALS[index]} argument`);
  return (receiver, given) => {
    if (receiver !== subtle) throw invalidThis('SubtleCrypto');
    if (given.length < required) {
      const needed = `${required} argument${required === 1 ? '' : 's'} required`;
      throw codedError(
        TypeError,
        'ERR_MISSING_ARGS',
        `${failure} ${needed}, but only ${given.length} present.`,
      );
    }
    const values = [];
    for (let index = 0; index < conversions.length; index++)
      values.push(conversions[index](given[index], places[index], values));
    return values;
  };
}

const { algorithmIdentifier: identifier, bufferSource: bytes, cryptoKey, keyFormat } = idl;
const NEW_KEY = [identifier, Boolean, idl.keyUsages];

const keyData = (value, place, [format]) => (format === 'jwk' ? idl.jsonWebKey : bytes)(value, place);

const read = {
  encrypt: signature('encrypt', [identifier, cryptoKey, bytes]),
  decrypt: signature('decrypt', [identifier, cryptoKey, bytes]),
  sign: signature('sign', [identifier, cryptoKey, bytes]),
  verify: signature('verify', [identifier, cryptoKey, bytes, bytes]),
  digest: signature('digest', [identifier, bytes]),
  generateKey: signature('generateKey', NEW_KEY),
  deriveKey: signature('deriveKey', [identifier, cryptoKey, ...NEW_KEY]),
  deriveBits: signature('deriveBits', [identifier, cryptoKey, idl.bitLength], 2),
  importKey: signature('importKey', [keyFormat, keyData, ...NEW_KEY]),
  exportKey: signature('exportKey', [keyFormat, cryptoKey]),
  wrapKey: signature('wrapKey', [keyFormat, cryptoKey, cryptoKey, identifier]),
  unwrapKey: signature('unwrapKey', [keyFormat, bytes, cryptoKey, identifier, ...NEW_KEY]),
  getPublicKey: signature('getPublicKey', [cryptoKey, idl.keyUsages]),
  encapsulateBits: signature('encapsulateBits', [identifier, cryptoKey]),
  encapsulateKey: signature('encapsulateKey', [identifier, cryptoKey, ...NEW_KEY]),
  decapsulateBits: signature('decapsulateBits', [identifier, cryptoKey, bytes]),
  decapsulateKey: signature('decapsulateKey', [identifier, cryptoKey, bytes, ...NEW_KEY]),
  supports: signature('supports', [idl.string, identifier]),
  toCryptoKey: signature('toCryptoKey', NEW_KEY),
};

/** The algorithm of `params`, if `key` is one of its keys and may be used so. */
function allow(params, key, usage) {
  if (params.name !== key.algorithm.name) throw invalidAccess('Key algorithm mismatch');
  if (!key.usages.includes(usage)) throw invalidAccess(`Unable to use this key to ${usage}`);
  return params.algorithm;
}

/** As `allow`, for the methods whose errors name the key's `role`. */
function allowAs(role, params, key, usage) {
  if (!key.usages.includes(usage)) throw invalidAccess(`${role} does not have ${usage} usage`);
  return allow(params, key, usage);
}

function allowKem(params, key, usage) {
  warnExperimental(`The ${usage} Web Crypto API method`);
  if (params.name !== key.algorithm.name) throw invalidAccess('key algorithm mismatch');
  return allowAs(usage.startsWith('en') ? 'encapsulationKey' : 'decapsulationKey', params, key, usage);
}

function derive(params, key, length, usage) {
  const algorithm = allowAs('baseKey', params, key, usage);
  algorithm.checkLength?.(length);
  return algorithm.deriveBits(params, key, length);
}

/** An algorithm that only wraps keys does so with its `encrypt` and `decrypt`. */
const normalizeWrapping = (given, operation, otherwise) =>
  tryToNormalize(given, operation) ?? normalize(given, otherwise);

function serialized(jwk, { name }) {
  const text = Buffer.from(JSON.stringify(jwk));
  // AES-KW takes only whole blocks, and JSON may end in spaces.
  return name === 'AES-KW' ? Buffer.concat([text, Buffer.alloc(-text.length & 7, ' ')]) : text;
}

function parsed(unwrapped) {
  try {
    return idl.jsonWebKey(JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(unwrapped)), 'JWK');
  } catch {
    // The reason could quote the key.
    throw dataError('Invalid wrapped JWK key');
  }
}

/** Imports bytes that no script has seen, and wipes them. */
function importFresh(format, buffer, params, extractable, usages) {
  const data = new Uint8Array(buffer);
  try {
    return keys().importKey(format, format === 'jwk' ? parsed(data) : data, params, extractable, usages);
  } finally {
    data.fill(0);
  }
}

const lengthOfKey = (given) => {
  const params = normalize(given, 'getKeyLength');
  return params.algorithm.secret.length(params);
};

export class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  static supports(operation, algorithm, lengthOrAlgorithm = null) {
    // biome-ignore lint/complexity/noThisInStatic: the receiver is what is being checked.
    if (this !== SubtleCrypto) throw invalidThis('SubtleCrypto constructor');
    warnExperimental('The supports Web Crypto API method');
    [operation, algorithm] = read.supports(subtle, arguments);
    return load('crypto/web/supports.js').supports(operation, algorithm, lengthOrAlgorithm);
  }

  async encrypt(algorithm, key, data) {
    [algorithm, key, data] = read.encrypt(this, arguments);
    const params = normalize(algorithm, 'encrypt');
    return allow(params, key, 'encrypt').encrypt(params, key, data);
  }

  async decrypt(algorithm, key, data) {
    [algorithm, key, data] = read.decrypt(this, arguments);
    const params = normalize(algorithm, 'decrypt');
    return allow(params, key, 'decrypt').decrypt(params, key, data);
  }

  async sign(algorithm, key, data) {
    [algorithm, key, data] = read.sign(this, arguments);
    const params = normalize(algorithm, 'sign');
    return allow(params, key, 'sign').sign(params, key, data);
  }

  async verify(algorithm, key, signature, data) {
    [algorithm, key, signature, data] = read.verify(this, arguments);
    const params = normalize(algorithm, 'verify');
    return allow(params, key, 'verify').verify(params, key, data, signature);
  }

  async digest(algorithm, data) {
    [algorithm, data] = read.digest(this, arguments);
    const params = normalize(algorithm, 'digest');
    return params.algorithm.digest(params, data);
  }

  async generateKey(algorithm, extractable, usages) {
    [algorithm, extractable, usages] = read.generateKey(this, arguments);
    return keys().generateKey(normalize(algorithm, 'generateKey'), extractable, usages);
  }

  async deriveKey(algorithm, baseKey, keyType, extractable, usages) {
    [algorithm, baseKey, keyType, extractable, usages] = read.deriveKey(this, arguments);
    const [params, keyParams] = [normalize(algorithm, 'deriveBits'), normalize(keyType, 'importKey')];
    const bits = await derive(params, baseKey, lengthOfKey(keyType), 'deriveKey');
    return importFresh('raw-secret', bits, keyParams, extractable, usages);
  }

  async deriveBits(algorithm, baseKey, length = null) {
    [algorithm, baseKey, length] = read.deriveBits(this, arguments);
    return derive(normalize(algorithm, 'deriveBits'), baseKey, length, 'deriveBits');
  }

  async importKey(format, data, algorithm, extractable, usages) {
    [format, data, algorithm, extractable, usages] = read.importKey(this, arguments);
    return keys().importKey(format, data, normalize(algorithm, 'importKey'), extractable, usages);
  }

  async exportKey(format, key) {
    [format, key] = read.exportKey(this, arguments);
    return keys().exportKey(format, key);
  }

  async wrapKey(format, key, wrappingKey, algorithm) {
    [format, key, wrappingKey, algorithm] = read.wrapKey(this, arguments);
    const params = normalizeWrapping(algorithm, 'wrapKey', 'encrypt');
    const wrapper = allow(params, wrappingKey, 'wrapKey');
    const exported = keys().exportKey(format, key);
    const data = format === 'jwk' ? serialized(exported, params) : new Uint8Array(exported);
    try {
      return wrapper.encrypt(params, wrappingKey, data);
    } finally {
      // The job has its own copy by now.
      data.fill(0);
    }
  }

  async unwrapKey(format, wrapped, unwrappingKey, algorithm, keyType, extractable, usages) {
    [format, wrapped, unwrappingKey, algorithm, keyType, extractable, usages] = read.unwrapKey(
      this,
      arguments,
    );
    const [params, keyParams] = [
      normalizeWrapping(algorithm, 'unwrapKey', 'decrypt'),
      normalize(keyType, 'importKey'),
    ];
    const data = await allow(params, unwrappingKey, 'unwrapKey').decrypt(params, unwrappingKey, wrapped);
    return importFresh(format, data, keyParams, extractable, usages);
  }

  async getPublicKey(key, usages) {
    [key, usages] = read.getPublicKey(this, arguments);
    warnExperimental('The getPublicKey Web Crypto API method');
    return keys().publicKeyOf(key, usages);
  }

  async encapsulateBits(algorithm, key) {
    [algorithm, key] = read.encapsulateBits(this, arguments);
    return allowKem(normalize(algorithm, 'encapsulate'), key, 'encapsulateBits').encapsulate(key);
  }

  async encapsulateKey(algorithm, key, keyType, extractable, usages) {
    [algorithm, key, keyType, extractable, usages] = read.encapsulateKey(this, arguments);
    const [params, keyParams] = [normalize(algorithm, 'encapsulate'), normalize(keyType, 'importKey')];
    const { sharedKey, ciphertext } = await allowKem(params, key, 'encapsulateKey').encapsulate(key);
    return { ciphertext, sharedKey: importFresh('raw-secret', sharedKey, keyParams, extractable, usages) };
  }

  async decapsulateBits(algorithm, key, ciphertext) {
    [algorithm, key, ciphertext] = read.decapsulateBits(this, arguments);
    return allowKem(normalize(algorithm, 'decapsulate'), key, 'decapsulateBits').decapsulate(key, ciphertext);
  }

  async decapsulateKey(algorithm, key, ciphertext, keyType, extractable, usages) {
    [algorithm, key, ciphertext, keyType, extractable, usages] = read.decapsulateKey(this, arguments);
    const [params, keyParams] = [normalize(algorithm, 'decapsulate'), normalize(keyType, 'importKey')];
    const sharedKey = await allowKem(params, key, 'decapsulateKey').decapsulate(key, ciphertext);
    return importFresh('raw-secret', sharedKey, keyParams, extractable, usages);
  }
}
defineInterface(SubtleCrypto);

export const subtle = Object.create(SubtleCrypto.prototype);

/** For `keyObject.toCryptoKey`. */
export function toCryptoKey(keyObject, ...given) {
  const [algorithm, extractable, usages] = read.toCryptoKey(subtle, given);
  return keys().fromKeyObject(keyObject, normalize(algorithm, 'importKey'), extractable, usages);
}
