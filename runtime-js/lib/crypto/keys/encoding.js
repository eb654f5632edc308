// The options that say how an asymmetric key is written, and writing it.

import { codedError, invalidArgValue } from '../../internal/errors.js';
import { validateOneOf } from '../../internal/validators.js';
import { bytesOf, isBytes } from '../arguments.js';
import { toJwk } from './jwk.js';
import { RAW_FORMATS, toRaw } from './raw.js';

export const STRUCTURES = { public: ['pkcs1', 'spki'], private: ['pkcs1', 'pkcs8', 'sec1'] };

/** The structures that hold only one kind of key. */
const OWNERS = { pkcs1: 'rsa', sec1: 'ec' };

const incompatible = (encoding, problem) =>
  codedError(
    Error,
    'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS',
    `The selected key encoding ${encoding} ${problem}.`,
  );

export const isPassphrase = (value) => typeof value === 'string' || isBytes(value);

function readEncryption({ cipher, passphrase, encoding }, name, format, structure) {
  if (cipher === undefined || cipher === null) {
    if (passphrase !== undefined) throw invalidArgValue(`${name}.cipher`, cipher);
    return undefined;
  }
  if (typeof cipher !== 'string') throw invalidArgValue(`${name}.cipher`, cipher);
  if (format === 'der' && structure !== 'pkcs8') throw incompatible(structure, 'does not support encryption');
  if (!isPassphrase(passphrase)) throw invalidArgValue(`${name}.passphrase`, passphrase);
  return { cipher, passphrase: bytesOf(passphrase, 'passphrase', encoding) };
}

/**
 * Checks the options of an export, and gives what `encodeKey` takes.
 * @param {object} options
 * @param {string} name Their name in errors.
 * @param {'public' | 'private'} keyType
 * @param {string} asymmetricType
 */
export function readEncoding(options, name, keyType, asymmetricType) {
  const { format, type } = options;
  const isPrivate = keyType === 'private';
  if (format === 'jwk' || RAW_FORMATS[keyType].includes(format)) {
    if (isPrivate && (options.passphrase !== undefined || options.cipher !== undefined))
      throw incompatible(format, 'does not support encryption');
    if (format === 'raw-public' && asymmetricType === 'ec' && type !== undefined)
      validateOneOf(type, `${name}.type`, ['compressed', 'uncompressed']);
    return { format, type, isPrivate };
  }
  if (format !== 'pem' && format !== 'der') throw invalidArgValue(`${name}.format`, format);
  if (!STRUCTURES[keyType].includes(type)) throw invalidArgValue(`${name}.type`, type);
  if (type in OWNERS && OWNERS[type] !== asymmetricType)
    throw incompatible(type, `can only be used for ${OWNERS[type].toUpperCase()} keys`);
  return { format, type, isPrivate, ...(isPrivate && readEncryption(options, name, format, type)) };
}

export function encodeKey(handle, { format, type, isPrivate, cipher, passphrase }) {
  if (format === 'jwk') return toJwk(handle, isPrivate);
  if (format.startsWith('raw')) return toRaw(handle, format, type === 'compressed');
  const isPem = format === 'pem';
  const bytes = isPrivate
    ? handle.encodePrivate(type, isPem, cipher, passphrase)
    : handle.encodePublic(type, isPem);
  return isPem ? bytes.toString('latin1') : bytes;
}
