import { Digest, describeHash } from 'native:crypto';
import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateObject, validateString, validateUint32 } from '../internal/validators.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { DATA_TYPES, secretOf, validateChunk } from './arguments.js';
import { inheritTransformLazily } from './lazy-stream.js';

/** Holds `{ digest, algorithm, length, options, result, isSpent }`. */
const slot = createSlot('Hash');

/** These need `--openssl-legacy-provider`. */
const LEGACY_HASHES = /^(md4|mdc2|whirlpool)$/i;

/** The length of the output, or undefined if the algorithm cannot give the one that was asked for. */
function lengthOf([size, isExtendable], requested, name) {
  if (requested === undefined) {
    if (isExtendable) {
      const message = 'Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.';
      load('util/deprecate.js').warnPending(message, 'DEP0198');
    }
    return size;
  }
  validateUint32(requested, name);
  return isExtendable || requested === size ? requested : undefined;
}

function setUp(stream, digest, algorithm, length, options) {
  return slot.attach(stream, { digest, algorithm, length, options, result: null, isSpent: false });
}

function hashLength(algorithm, options) {
  validateString(algorithm, 'algorithm');
  const traits = describeHash(algorithm);
  // Bundlers try MD4, and fall back on this code.
  if (!traits && LEGACY_HASHES.test(algorithm))
    throw codedError(
      Error,
      'ERR_OSSL_EVP_UNSUPPORTED',
      'error:0308010C:digital envelope routines::unsupported',
    );
  if (!traits) throw new Error('Digest method not supported');
  const length = lengthOf(traits, options?.outputLength, 'options.outputLength');
  if (length !== undefined) return length;
  const code = 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH';
  throw codedError(Error, code, 'error:030000B2:digital envelope routines::not XOF or invalid length');
}

export function Hash(algorithm, options) {
  if (!(this instanceof Hash)) return new Hash(algorithm, options);
  const length = hashLength(algorithm, options);
  setUp(this, new Digest(algorithm), algorithm, length, options);
}

export function Hmac(algorithm, key, options) {
  if (!(this instanceof Hmac)) return new Hmac(algorithm, key, options);
  validateString(algorithm, 'hmac');
  setUp(this, new Digest(algorithm, secretOf(key, 'key', options?.encoding)), algorithm, 0, options);
}

function finish(state, encoding) {
  const name = encoding ? `${encoding}` : undefined;
  // A hash that has ended as a stream still answers one call of `digest`.
  if (state.result === null || state.isSpent) {
    state.isSpent = true;
    return state.digest.finish(state.length, name);
  }
  state.isSpent = true;
  return Buffer.isEncoding(name) ? state.result.toString(name) : Buffer.from(state.result);
}

const shared = {
  update(data, encoding) {
    validateChunk(data, encoding);
    slot.of(this).digest.update(data, encoding);
    return this;
  },

  _transform(chunk, encoding, callback) {
    try {
      slot.of(this).digest.update(chunk, encoding);
    } catch (error) {
      return callback(error);
    }
    callback();
  },

  _flush(callback) {
    const state = slot.of(this);
    if (!state.isSpent) state.result = state.digest.finish(state.length);
    callback(null, state.result);
  },
};

Object.assign(Hash.prototype, shared, {
  digest(encoding) {
    return finish(slot.of(this), encoding);
  },

  copy(options) {
    const { digest, algorithm } = slot.of(this);
    return setUp(
      Object.create(Hash.prototype),
      digest.copy(),
      algorithm,
      hashLength(algorithm, options),
      options,
    );
  },
});

Object.assign(Hmac.prototype, shared, {
  digest(encoding) {
    const state = slot.of(this);
    if (!state.isSpent) return finish(state, encoding);
    return encoding && encoding !== 'buffer' ? '' : Buffer.alloc(0);
  },
});

inheritTransformLazily(slot, Hash, Hmac);

export function hash(algorithm, input, options = undefined) {
  validateString(algorithm, 'algorithm');
  if (typeof input !== 'string' && !ArrayBuffer.isView(input))
    throw invalidArgType('input', DATA_TYPES, input);
  const isEncoding = typeof options === 'string' || options === undefined;
  if (!isEncoding) validateObject(options, 'options');
  const encoding = (isEncoding ? options : options.outputEncoding) ?? 'hex';
  if (encoding !== 'hex') {
    validateString(encoding, 'outputEncoding');
    if (!Buffer.isEncoding(encoding) && encoding.toLowerCase() !== 'buffer')
      throw invalidArgValue('outputEncoding', encoding);
  }
  const traits = describeHash(algorithm);
  if (!traits)
    throw codedError(Error, 'ERR_OSSL_EVP_UNSUPPORTED', `Digest method ${algorithm} is not supported`);
  const length = lengthOf(traits, isEncoding ? undefined : options.outputLength, 'outputLength');
  if (length === undefined) {
    throw new Error(
      `Output length ${options.outputLength} is invalid for ${algorithm}, which does not support XOF`,
    );
  }
  const digest = new Digest(algorithm);
  digest.update(input);
  return digest.finish(length, encoding);
}
