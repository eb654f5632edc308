// `KeyObject` and its subclasses. Secret keys need no OpenSSL, so what does is loaded on use.

import { constantTimeEqual, describeHash, receiveSecret, Secret } from 'native:crypto';
import { load } from 'native:loader';
import { invalidArgType, invalidArgValue } from '../../internal/errors.js';
import { kClone, kDeserialize } from '../../internal/transfer.js';
import { validateObject, validateOneOf } from '../../internal/validators.js';
import { defineTag } from '../../internal/web-idl/interface.js';
import { bytesOf, cryptoKeySlot, keySlot } from '../arguments.js';

const CLASSIC_TYPES = ['rsa', 'rsa-pss', 'dsa', 'dh', 'ec', 'ed25519', 'ed448', 'x25519', 'x448'];
const POST_QUANTUM_TYPES =
  /^(ml-dsa-(44|65|87)|ml-kem-(512|768|1024)|slh-dsa-(sha2|shake)-(128|192|256)[fs])$/;

export const isAsymmetricType = (type) => CLASSIC_TYPES.includes(type) || POST_QUANTUM_TYPES.test(type);

export class KeyObject {
  constructor(type, handle) {
    if (!Object.hasOwn(CLASSES, type)) throw invalidArgValue('type', type);
    // Only `keyObjectOf` makes keys.
    throw invalidArgType('handle', 'object', handle);
  }

  static from(key) {
    if (!cryptoKeySlot.has(key)) throw invalidArgType('key', 'CryptoKey', key);
    return cryptoKeySlot.of(key).keyObject;
  }

  static [kDeserialize]({ type, parcel }) {
    const receive = type === 'secret' ? receiveSecret : load('crypto/openssl.js').openssl.receiveKey;
    return keyObjectOf(type, receive(parcel));
  }

  get type() {
    return keySlot.of(this).type;
  }

  equals(other) {
    if (!keySlot.has(other)) throw invalidArgType('otherKeyObject', 'KeyObject', other);
    const [mine, theirs] = [keySlot.of(this), keySlot.of(other)];
    if (mine.type !== theirs.type) return false;
    return mine.type === 'secret'
      ? constantTimeEqual(mine.handle, theirs.handle)
      : mine.handle.equals(theirs.handle);
  }

  toCryptoKey(algorithm, extractable, usages) {
    return load('crypto/web/subtle.js').toCryptoKey(this, algorithm, extractable, usages);
  }

  [kClone]() {
    const { type, handle } = keySlot.of(this);
    return { data: { type, parcel: handle.share() }, deserializeInfo: 'crypto/keys/objects.js:KeyObject' };
  }
}
defineTag(KeyObject);

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return keySlot.of(this).handle.byteLength;
  }

  export(options) {
    if (options !== undefined) validateObject(options, 'options');
    validateOneOf(options?.format, 'options.format', [undefined, 'buffer', 'jwk']);
    const bytes = keySlot.of(this).handle.reveal();
    return options?.format === 'jwk' ? { kty: 'oct', k: bytes.toString('base64url') } : bytes;
  }
}

/** Node's name for the kind of an asymmetric key, if it has one. */
export function asymmetricTypeOf(handle) {
  const type = handle.algorithm?.toLowerCase();
  return isAsymmetricType(type) ? type : undefined;
}

function bitsIn(number) {
  return (number.length - 1) * 8 + 32 - Math.clz32(number[0]);
}

/** A key that is restricted to one set of PSS parameters always has a salt length. */
function pssRestrictions(handle) {
  const saltLength = handle.integer('saltlen');
  if (saltLength === undefined) return undefined;
  const hashOf = (name) => describeHash(handle.text(name) || 'sha1')?.[2];
  return { hashAlgorithm: hashOf('digest'), mgf1HashAlgorithm: hashOf('mgf1-digest'), saltLength };
}

function detailsOf(handle) {
  const type = asymmetricTypeOf(handle);
  if (type === 'rsa' || type === 'rsa-pss') {
    const publicExponent = BigInt(`0x${handle.number('e').toString('hex')}`);
    return { modulusLength: handle.bits, publicExponent, ...(type === 'rsa-pss' && pssRestrictions(handle)) };
  }
  if (type === 'dsa') {
    const divisor = handle.number('q');
    return { modulusLength: handle.bits, divisorLength: divisor ? bitsIn(divisor) : 0 };
  }
  const namedCurve = type === 'ec' && handle.text('group');
  return namedCurve ? { namedCurve } : {};
}

class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType() {
    const state = keySlot.of(this);
    state.asymmetricType ??= asymmetricTypeOf(state.handle);
    return state.asymmetricType;
  }

  get asymmetricKeyDetails() {
    const state = keySlot.of(this);
    state.details ??= detailsOf(state.handle);
    return state.details;
  }
}

function exportAsymmetric(keyObject, options) {
  const { readEncoding, encodeKey } = load('crypto/keys/encoding.js');
  const { type, handle } = keySlot.of(keyObject);
  validateObject(options, 'options');
  return encodeKey(handle, readEncoding(options, 'options', type, keyObject.asymmetricKeyType));
}

class PublicKeyObject extends AsymmetricKeyObject {
  export(options) {
    return exportAsymmetric(this, options);
  }
}

class PrivateKeyObject extends AsymmetricKeyObject {
  export(options) {
    return exportAsymmetric(this, options);
  }
}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

/** @type {(type: 'secret' | 'public' | 'private', handle: object) => KeyObject} */
export const keyObjectOf = (type, handle) =>
  keySlot.attach(Object.create(CLASSES[type].prototype), { type, handle });

export function createSecretKey(key, encoding) {
  return keyObjectOf('secret', new Secret(bytesOf(key, 'key', encoding)));
}
