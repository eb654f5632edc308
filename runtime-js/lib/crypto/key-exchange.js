// Diffie-Hellman, over a prime field or a curve.

import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateFunction, validateInt32, validateObject, validateString } from '../internal/validators.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { BYTE_TYPES, bytesOf, inEncoding, isBytes, keySlot, wrongKeyType } from './arguments.js';
import { hasOpenssl, openssl } from './openssl.js';

const fieldSlot = createSlot('DiffieHellman');
const curveSlot = createSlot('ECDH');

const NUMBER_TYPES = ['number', 'string', ...BYTE_TYPES];
const USUAL_GENERATOR = 2;
const POINT_FORMS = { __proto__: null, compressed: 2, uncompressed: 4, hybrid: 6 };
const AGREEING_TYPES = ['dh', 'ec', 'x25519', 'x448'];

function validateNumberLike(value, name) {
  if (typeof value === 'number') validateInt32(value, name);
  else if (typeof value !== 'string' && !isBytes(value)) throw invalidArgType(name, NUMBER_TYPES, value);
}

/** A negative generator is as bad as none. */
function generatorBytes(generator, encoding) {
  if (typeof generator !== 'number') return bytesOf(generator, 'generator', encoding);
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(Math.max(generator, 0));
  return bytes;
}

/** Testing a large prime takes long, so it waits until a script asks. */
function setUpField(exchange, prime, generator) {
  const handle = new openssl.FieldExchange(prime, generator);
  let problems;
  Object.defineProperty(fieldSlot.attach(exchange, handle), 'verifyError', {
    enumerable: true,
    get() {
      problems ??= handle.problems();
      return problems;
    },
  });
}

export function DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding) {
  if (!(this instanceof DiffieHellman))
    return new DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding);
  validateNumberLike(sizeOrKey, 'sizeOrKey');
  if (keyEncoding && keyEncoding !== 'buffer' && !Buffer.isEncoding(keyEncoding))
    [keyEncoding, generator, generatorEncoding] = [undefined, keyEncoding, generator];
  generator ||= USUAL_GENERATOR;
  validateNumberLike(generator, 'generator');
  const prime =
    typeof sizeOrKey === 'number'
      ? openssl.generateGroupPrime(sizeOrKey, generator)
      : bytesOf(sizeOrKey, 'sizeOrKey', keyEncoding || undefined);
  setUpField(this, prime, generatorBytes(generator, generatorEncoding));
}

export function DiffieHellmanGroup(name) {
  if (!(this instanceof DiffieHellmanGroup)) return new DiffieHellmanGroup(name);
  setUpField(this, openssl.groupPrime(name), generatorBytes(USUAL_GENERATOR));
}

function fieldKey(exchange, type, encoding) {
  const key = fieldSlot.of(exchange).key(type === 'private');
  if (key) return inEncoding(key, encoding);
  throw codedError(Error, 'ERR_CRYPTO_INVALID_STATE', `No ${type} key - did you forget to generate one?`);
}

const fieldMethods = {
  generateKeys(encoding) {
    fieldSlot.of(this).generateKeys();
    return fieldKey(this, 'public', encoding);
  },

  computeSecret(key, inputEncoding, outputEncoding) {
    return inEncoding(fieldSlot.of(this).computeSecret(bytesOf(key, 'key', inputEncoding)), outputEncoding);
  },

  getPrime(encoding) {
    return inEncoding(fieldSlot.of(this).prime(), encoding);
  },

  getGenerator(encoding) {
    return inEncoding(fieldSlot.of(this).generator(), encoding);
  },

  getPublicKey(encoding) {
    return fieldKey(this, 'public', encoding);
  },

  getPrivateKey(encoding) {
    return fieldKey(this, 'private', encoding);
  },
};

Object.assign(DiffieHellmanGroup.prototype, fieldMethods);

Object.assign(DiffieHellman.prototype, fieldMethods, {
  setPublicKey(key, encoding) {
    fieldSlot.of(this).setKey(false, bytesOf(key, 'key', encoding));
    return this;
  },

  setPrivateKey(key, encoding) {
    fieldSlot.of(this).setKey(true, bytesOf(key, 'key', encoding));
    return this;
  },
});

function pointForm(format) {
  const form = POINT_FORMS[format || 'uncompressed'];
  if (form) return form;
  throw codedError(TypeError, 'ERR_CRYPTO_ECDH_INVALID_FORMAT', `Invalid ECDH format: ${format}`);
}

export function ECDH(curve) {
  if (!(this instanceof ECDH)) return new ECDH(curve);
  curveSlot.attach(this, new openssl.CurveExchange(curve));
}

Object.assign(ECDH.prototype, {
  generateKeys(encoding, format) {
    curveSlot.of(this).generateKeys();
    return this.getPublicKey(encoding, format);
  },

  computeSecret(key, inputEncoding, outputEncoding) {
    return inEncoding(curveSlot.of(this).computeSecret(bytesOf(key, 'key', inputEncoding)), outputEncoding);
  },

  getPublicKey(encoding, format) {
    return inEncoding(curveSlot.of(this).publicKey(pointForm(format)), encoding);
  },

  getPrivateKey(encoding) {
    return inEncoding(curveSlot.of(this).privateKey(), encoding);
  },

  setPublicKey(key, encoding) {
    curveSlot.of(this).setPublicKey(bytesOf(key, 'key', encoding));
    return this;
  },

  setPrivateKey(key, encoding) {
    curveSlot.of(this).setPrivateKey(bytesOf(key, 'key', encoding));
    return this;
  },
});

ECDH.convertKey = function convertKey(key, curve, inputEncoding, outputEncoding, format) {
  validateString(curve, 'curve');
  const [point, form] = [bytesOf(key, 'key', inputEncoding), pointForm(format)];
  return point.byteLength === 0 ? '' : inEncoding(openssl.convertPoint(curve, point, form), outputEncoding);
};

export function createDiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding) {
  return new DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding);
}

export function createDiffieHellmanGroup(name) {
  return new DiffieHellmanGroup(name);
}

export { createDiffieHellmanGroup as getDiffieHellman };

export function createECDH(curve) {
  return new ECDH(curve);
}

export const getCurves = () => (hasOpenssl ? openssl.curveNames().sort() : []);

export function diffieHellman(options, callback) {
  validateObject(options, 'options');
  if (callback !== undefined) validateFunction(callback, 'callback');
  const { privateKey, publicKey } = options;
  if (!keySlot.has(privateKey)) throw invalidArgValue('options.privateKey', privateKey);
  if (!keySlot.has(publicKey)) throw invalidArgValue('options.publicKey', publicKey);
  const [own, peer] = [keySlot.of(privateKey), keySlot.of(publicKey)];
  if (own.type !== 'private') throw wrongKeyType(own.type, 'private');
  if (peer.type === 'secret') throw wrongKeyType(peer.type, 'private or public');
  const [ownType, peerType] = [privateKey.asymmetricKeyType, publicKey.asymmetricKeyType];
  if (ownType !== peerType || !AGREEING_TYPES.includes(ownType)) {
    const message = `Incompatible key types for Diffie-Hellman: ${ownType} and ${peerType}`;
    throw codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY', message);
  }
  if (callback === undefined) return openssl.diffieHellmanSync(own.handle, peer.handle);
  openssl.diffieHellman(own.handle, peer.handle, callback);
}
