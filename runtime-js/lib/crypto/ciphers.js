// `Cipheriv` and `Decipheriv`.

import { load } from 'native:loader';
import { codedError, invalidArgType, invalidArgValue, unknownEncoding } from '../internal/errors.js';
import { validateInt32, validateObject, validateString } from '../internal/validators.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { Buffer } from '../buffer/buffer.js';
import { bytesOf, secretOf, validateChunk } from './arguments.js';
import { inheritTransformLazily } from './lazy-stream.js';
import { hasOpenssl, openssl } from './openssl.js';

/** Holds the native `handle`, the `options`, and the output's `decoder` and `encoding` once it has any. */
const slot = createSlot('Cipheriv');

const FULL_TAG = 16;

const invalidState = (operation) =>
  codedError(Error, 'ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);

function optionalLength(options, name) {
  const value = options?.[name];
  if (value === undefined || value === null) return undefined;
  if (value >>> 0 !== value) throw invalidArgValue(`options.${name}`, value);
  return value;
}

function setUp(stream, encrypts, cipher, key, iv, options) {
  if (typeof cipher !== 'string') throw invalidArgType('cipher', 'string', cipher);
  const encoding = options?.encoding ?? undefined;
  if (encoding !== undefined) validateString(encoding, 'options.encoding');
  const secret = secretOf(key, 'key', encoding);
  const vector = iv === null ? iv : bytesOf(iv, 'iv');
  const tagLength = options ? optionalLength(options, 'authTagLength') : undefined;
  const handle = new openssl.Cipher(cipher, encrypts, secret, vector, tagLength);
  slot.attach(stream, { handle, options, decoder: undefined, encoding: undefined });
}

export function Cipheriv(cipher, key, iv, options) {
  if (!(this instanceof Cipheriv)) return new Cipheriv(cipher, key, iv, options);
  setUp(this, true, cipher, key, iv, options);
}

export function Decipheriv(cipher, key, iv, options) {
  if (!(this instanceof Decipheriv)) return new Decipheriv(cipher, key, iv, options);
  setUp(this, false, cipher, key, iv, options);
}

/** One decoder serves the whole output, since a character can span two pieces of it. */
function decoderOf(state, encoding) {
  if (encoding === state.encoding) return state.decoder;
  if (!Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
  const { StringDecoder } = load('string_decoder/index.js').default;
  const decoder = new StringDecoder(encoding);
  state.decoder ??= decoder;
  if (state.decoder.encoding !== decoder.encoding)
    throw codedError(Error, 'ERR_INTERNAL_ASSERTION', 'Cannot change encoding');
  state.encoding = encoding;
  return state.decoder;
}

function respond(callback, produce) {
  let output;
  try {
    output = produce();
  } catch (error) {
    return callback(error);
  }
  callback(null, output);
}

const shared = {
  _transform(chunk, encoding, callback) {
    respond(callback, () => slot.of(this).handle.update(chunk, encoding));
  },

  _flush(callback) {
    respond(callback, () => slot.of(this).handle.finish());
  },

  update(data, inputEncoding, outputEncoding) {
    const state = slot.of(this);
    if (!ArrayBuffer.isView(data)) validateChunk(data, inputEncoding);
    const output = state.handle.update(data, inputEncoding);
    return outputEncoding && outputEncoding !== 'buffer'
      ? decoderOf(state, outputEncoding).write(output)
      : output;
  },

  final(outputEncoding) {
    const state = slot.of(this);
    const output = state.handle.finish();
    return outputEncoding && outputEncoding !== 'buffer'
      ? decoderOf(state, outputEncoding).end(output)
      : output;
  },

  setAutoPadding(autoPadding) {
    if (!slot.of(this).handle.setPadding(Boolean(autoPadding))) throw invalidState('setAutoPadding');
    return this;
  },

  setAAD(buffer, options) {
    const data = bytesOf(buffer, 'aadbuf', options?.encoding);
    if (!slot.of(this).handle.addAssociatedData(data, optionalLength(options, 'plaintextLength')))
      throw invalidState('setAAD');
    return this;
  },
};

Object.assign(Cipheriv.prototype, shared, {
  getAuthTag() {
    const tag = slot.of(this).handle.tag();
    if (tag === undefined) throw invalidState('getAuthTag');
    return tag;
  },
});

Object.assign(Decipheriv.prototype, shared, {
  setAuthTag(buffer, encoding) {
    const { handle, options } = slot.of(this);
    const tag = bytesOf(buffer, 'buffer', encoding);
    if (!handle.setTag(tag)) throw invalidState('setAuthTag');
    // Only GCM takes a short tag that was not announced.
    if (tag.byteLength < FULL_TAG && optionalLength(options, 'authTagLength') === undefined) {
      load('util/deprecate.js').warnDeprecated(
        'Using AES-GCM authentication tags of less than 128 bits without specifying the authTagLength option when initializing decryption is deprecated.',
        'DEP0182',
      );
    }
    return this;
  },
});

inheritTransformLazily(slot, Cipheriv, Decipheriv);

export function createCipheriv(cipher, key, iv, options) {
  return new Cipheriv(cipher, key, iv, options);
}

export function createDecipheriv(cipher, key, iv, options) {
  return new Decipheriv(cipher, key, iv, options);
}

export const getCiphers = () => (hasOpenssl ? openssl.cipherNames().sort() : []);

export function getCipherInfo(nameOrNid, options = {}) {
  const isNumber = typeof nameOrNid === 'number';
  if (isNumber) validateInt32(nameOrNid, 'nameOrNid');
  else if (typeof nameOrNid !== 'string') throw invalidArgType('nameOrNid', ['string', 'number'], nameOrNid);
  validateObject(options, 'options');
  const { keyLength, ivLength } = options;
  if (keyLength !== undefined) validateInt32(keyLength, 'options.keyLength');
  if (ivLength !== undefined) validateInt32(ivLength, 'options.ivLength');
  if (!hasOpenssl || keyLength < 0 || ivLength < 0) return undefined;
  const given = (isNumber ? openssl.cipherNameOf(nameOrNid) : nameOrNid) ?? '';
  const description = openssl.describeCipher(given);
  if (!description || !openssl.cipherTakes(given, keyLength, ivLength)) return undefined;
  const [mode, name, nid, [blockSize, usualIvLength, usualKeyLength]] = description;
  return {
    mode,
    name: name.toLowerCase(),
    nid,
    ...(mode !== 'stream' && { blockSize }),
    ...(usualIvLength > 0 && { ivLength: ivLength ?? usualIvLength }),
    keyLength: keyLength ?? usualKeyLength,
  };
}
