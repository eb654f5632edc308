import { constantTimeEqual, digestPromise, hkdfPromise, pbkdf2Promise } from 'native:crypto';
import { illegalConstructor, invalidArgValue, notImplemented } from '../../internal/errors.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { keySlot } from '../arguments.js';
import { bytesOf, DERIVATIONS, failure, hashNameOf, nameOf, required, unsigned } from './algorithms.js';
import { exportJwk, fieldsOf, generate, importJwk, importRaw, keyLength } from './keys.js';

const slot = createSlot('SubtleCrypto');

const RAW_FORMATS = ['raw', 'raw-secret'];
const FORMATS = [...RAW_FORMATS, 'jwk', 'raw-public', 'raw-seed', 'pkcs8', 'spki'];

const CIPHER_METHODS = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
const PUBLIC_KEY_METHODS = [
  'getPublicKey',
  'encapsulateBits',
  'encapsulateKey',
  'decapsulateBits',
  'decapsulateKey',
];

function readFormat(format) {
  if (!FORMATS.includes(`${format}`)) throw invalidArgValue('format', format);
  return `${format}`;
}

/** The bytes and the algorithm of `key`, if it is a key of the kind `name` that may be used for `usage`. */
function unlock(key, name, usage) {
  const { keyObject, algorithm, usages } = fieldsOf(key, 'key');
  if (algorithm.name !== name) throw failure('InvalidAccessError', 'Key algorithm mismatch');
  if (!usages.includes(usage)) {
    const isDerivation = usage.startsWith('derive');
    throw failure(
      'InvalidAccessError',
      isDerivation ? `baseKey does not have ${usage} usage` : `Unable to use this key to ${usage}`,
    );
  }
  return { secret: keySlot.of(keyObject).handle, algorithm };
}

function authenticate(algorithm, key, data, usage) {
  const unlocked = unlock(key, nameOf(algorithm, ['HMAC']), usage);
  return digestPromise(unlocked.algorithm.hash.name, unlocked.secret, bytesOf(data, 'data'));
}

function derive(algorithm, key, length, usage) {
  const name = nameOf(algorithm, DERIVATIONS);
  const hash = hashNameOf(required(algorithm, 'hash'));
  const salt = bytesOf(required(algorithm, 'salt'), 'algorithm.salt');
  const { secret } = unlock(key, name, usage);
  if (length === null) throw failure('OperationError', 'length cannot be null');
  if (length % 8 !== 0) throw failure('OperationError', 'length must be a multiple of 8');
  let job;
  if (name === 'HKDF') {
    job = hkdfPromise(hash, secret, salt, bytesOf(required(algorithm, 'info'), 'algorithm.info'), length / 8);
  } else {
    const iterations = unsigned(required(algorithm, 'iterations'), 'iterations');
    if (iterations === 0) throw failure('OperationError', 'iterations cannot be zero');
    job = pbkdf2Promise(secret, salt, iterations, length / 8, hash);
  }
  return job.catch(() => {
    throw failure('OperationError', 'The operation failed for an operation-specific reason');
  });
}

export class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  async digest(algorithm, data) {
    slot.of(this);
    return (await digestPromise(hashNameOf(algorithm), undefined, bytesOf(data, 'data'))).buffer;
  }

  async sign(algorithm, key, data) {
    slot.of(this);
    return (await authenticate(algorithm, key, data, 'sign')).buffer;
  }

  async verify(algorithm, key, signature, data) {
    slot.of(this);
    const claimed = new Uint8Array(bytesOf(signature, 'signature'));
    return constantTimeEqual(claimed, await authenticate(algorithm, key, data, 'verify'));
  }

  async generateKey(algorithm, extractable, keyUsages) {
    slot.of(this);
    return generate(algorithm, extractable, keyUsages);
  }

  async deriveBits(algorithm, baseKey, length = null) {
    slot.of(this);
    return (
      await derive(algorithm, baseKey, length === null ? null : unsigned(length, 'length'), 'deriveBits')
    ).buffer;
  }

  async deriveKey(algorithm, baseKey, derivedKeyType, extractable, keyUsages) {
    slot.of(this);
    const bytes = await derive(algorithm, baseKey, keyLength(derivedKeyType), 'deriveKey');
    return importRaw(bytes, derivedKeyType, extractable, keyUsages);
  }

  async importKey(format, keyData, algorithm, extractable, keyUsages) {
    slot.of(this);
    const name = readFormat(format);
    if (name === 'jwk') return importJwk(keyData, algorithm, extractable, keyUsages);
    if (!RAW_FORMATS.includes(name)) throw notImplemented(`The key format ${name}`);
    return importRaw(bytesOf(keyData, 'keyData'), algorithm, extractable, keyUsages);
  }

  async exportKey(format, key) {
    slot.of(this);
    const name = readFormat(format);
    const fields = fieldsOf(key, 'key');
    if (!fields.extractable) throw failure('InvalidAccessError', 'key is not extractable');
    if (name === 'jwk') return exportJwk(fields);
    if (RAW_FORMATS.includes(name)) return keySlot.of(fields.keyObject).handle.reveal().buffer;
    throw failure(
      'NotSupportedError',
      `Unable to export ${fields.algorithm.name} secret key using ${name} format`,
    );
  }
}
for (const name of [...CIPHER_METHODS, ...PUBLIC_KEY_METHODS]) {
  SubtleCrypto.prototype[name] = () => Promise.reject(notImplemented(`subtle.${name}`));
}
defineInterface(SubtleCrypto);

export const subtle = slot.attach(Object.create(SubtleCrypto.prototype), null);
