// Reading an asymmetric key from any of the forms that `node:crypto` takes.

import { invalidArgType, invalidArgValue } from '../../internal/errors.js';
import { validateObject, validateString } from '../../internal/validators.js';
import { BYTE_TYPES, bytesOf, isBytes, KEY_TYPES, keyStateOf, wrongKeyType } from '../arguments.js';
import { openssl } from '../openssl.js';
import { isPassphrase, STRUCTURES } from './encoding.js';
import { fromJwk } from './jwk.js';
import { isAsymmetricType, keyObjectOf } from './objects.js';
import { fromRaw, hasRawFormat, incompatibleFormat, RAW_FORMATS } from './raw.js';

const ENCODED_TYPES = ['string', ...BYTE_TYPES];
const ALL_STRUCTURES = [...STRUCTURES.public, ...STRUCTURES.private];

/** What each use needs: a private key, and the types of key object that it takes. */
const TO_USE_PRIVATE = { isPrivate: true, takes: ['private'] };
const TO_USE_PUBLIC = { isPrivate: false, takes: ['private', 'public'] };
const TO_CREATE_PRIVATE = { isPrivate: true, takes: [] };
const TO_CREATE_PUBLIC = { isPrivate: false, takes: ['private'] };

function fromKeyObject(key, { type, handle }, { takes }) {
  if (takes.includes(type)) return handle;
  throw takes.length === 0
    ? invalidArgType('key', ENCODED_TYPES, key)
    : wrongKeyType(type, takes.join(' or '));
}

function fromRawOptions({ key, format, asymmetricKeyType: type, namedCurve }) {
  if (!isBytes(key)) throw invalidArgType('key.key', BYTE_TYPES, key);
  validateString(type, 'key.asymmetricKeyType');
  if (!isAsymmetricType(type)) throw invalidArgValue('asymmetricKeyType', type);
  if (!hasRawFormat(type, format))
    throw incompatibleFormat(`The selected key encoding ${format} is not supported for ${type} keys.`);
  if (type === 'ec') {
    validateString(namedCurve, 'key.namedCurve');
    openssl.describeCurve(namedCurve);
  }
  try {
    return fromRaw(type, format, key, namedCurve);
  } catch (error) {
    if (error.code === 'ERR_NO_CRYPTO') throw error;
    // The value is left out of the message when it is a secret.
    throw invalidArgValue('key.key', format === 'raw-public' ? key : `${key.byteLength} bytes`);
  }
}

function fromEncoded({ key, format = 'pem', type, encoding, passphrase }, isPrivate) {
  if (typeof key !== 'string' && !isBytes(key)) throw invalidArgType('key.key', ENCODED_TYPES, key);
  if (format !== 'pem' && format !== 'der') throw invalidArgValue('options.format', format);
  const isTypeValid = (isPrivate ? STRUCTURES.private : ALL_STRUCTURES).includes(type);
  if (!isTypeValid && (format === 'der' || type !== undefined)) throw invalidArgValue('options.type', type);
  if (passphrase !== undefined && !isPassphrase(passphrase))
    throw invalidArgValue('options.passphrase', passphrase);
  return openssl.decodeKey(
    bytesOf(key, 'key', encoding),
    format === 'der' ? type : undefined,
    passphrase === undefined ? undefined : bytesOf(passphrase, 'key.passphrase', encoding),
    isPrivate,
  );
}

function readKey(input, use) {
  const { isPrivate } = use;
  const state = keyStateOf(input);
  if (state) return fromKeyObject(input, state, use);
  if (typeof input === 'string' || isBytes(input))
    return openssl.decodeKey(input, undefined, undefined, isPrivate);
  if (typeof input !== 'object' || input === null)
    throw invalidArgType('key', use.takes.length === 0 ? ENCODED_TYPES : KEY_TYPES, input);
  const { key, format } = input;
  const inner = keyStateOf(key);
  if (inner) return fromKeyObject(key, inner, use);
  if (format === 'jwk') {
    validateObject(key, 'key.key');
    return fromJwk(key, isPrivate);
  }
  const isRaw = RAW_FORMATS.private.includes(format) || (!isPrivate && format === 'raw-public');
  return isRaw ? fromRawOptions(input) : fromEncoded(input, isPrivate);
}

export const privateHandleOf = (key) => readKey(key, TO_USE_PRIVATE);

/** A private key or a certificate serves too. */
export const publicHandleOf = (key) => readKey(key, TO_USE_PUBLIC);

export function createPrivateKey(key) {
  return keyObjectOf('private', readKey(key, TO_CREATE_PRIVATE));
}

export function createPublicKey(key) {
  return keyObjectOf('public', readKey(key, TO_CREATE_PUBLIC));
}
