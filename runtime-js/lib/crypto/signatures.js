// `sign` and `verify`, at once or as streams.

import { Digest, describeHash } from 'native:crypto';
import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateBuffer, validateFunction, validateString } from '../internal/validators.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { bytesOf, inEncoding, validateChunk, validateData } from './arguments.js';
import { privateHandleOf, publicHandleOf } from './keys/input.js';
import { inheritWritableLazily } from './lazy-stream.js';
import { openssl } from './openssl.js';

/** Holds the `digest` that is under way, the `name` and `size` of its hash, and the stream's `options`. */
const slot = createSlot('Sign');

const PSS_PADDING = 6;
const LONGEST_SALT = -2;
const MAX_CONTEXT = 255;

/** These sign the message itself, so they cannot take it in pieces. */
const SIGNS_WHOLE_MESSAGES = /^(ED|ML-DSA|SLH-DSA)/;

const invalidDigest = (detail = '') =>
  codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest${detail}`);

const keyRequired = () => codedError(Error, 'ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');

function integerOption(value, name) {
  if (value !== undefined && (typeof value !== 'number' || value >> 0 !== value))
    throw invalidArgValue(`options.${name}`, value);
  return value;
}

const NO_OPTIONS = {};

function readOptions(key) {
  if (typeof key !== 'object' || key === null) return NO_OPTIONS;
  const { padding, saltLength, dsaEncoding = 'der', context } = key;
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363')
    throw invalidArgValue('options.dsaEncoding', dsaEncoding);
  if (context !== undefined && !ArrayBuffer.isView(context))
    throw invalidArgType('options.context', ['Buffer', 'TypedArray', 'DataView'], context);
  if (context?.byteLength > MAX_CONTEXT)
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `context string must be at most ${MAX_CONTEXT} bytes`);
  return {
    padding: integerOption(padding, 'padding'),
    saltLength: integerOption(saltLength, 'saltLength'),
    isPair: dsaEncoding === 'ieee-p1363',
    context: context?.byteLength > 0 ? context : undefined,
  };
}

/** The options that apply to this kind of key, under OpenSSL's names. */
function paramsOf(algorithm, { padding, saltLength, context }) {
  if (context)
    return { instance: algorithm === 'ED25519' ? 'Ed25519ctx' : undefined, 'context-string': context };
  if (algorithm !== 'RSA' && algorithm !== 'RSA-PSS') return undefined;
  // When verifying, the longest salt stands for any salt.
  if (padding === PSS_PADDING) return { 'pad-mode': padding, saltlen: saltLength ?? LONGEST_SALT };
  if (padding !== undefined) return { 'pad-mode': padding };
  return algorithm === 'RSA-PSS' ? { saltlen: saltLength } : undefined;
}

/** The bytes in each half of a signature, if it is to be a bare pair of numbers. */
function widthOf(handle, { isPair }) {
  if (!isPair) return undefined;
  const { algorithm } = handle;
  if (algorithm === 'DSA') return handle.number('q').length;
  return algorithm === 'EC' ? Math.ceil(handle.bits / 8) : undefined;
}

function hashNamed(algorithm) {
  if (algorithm === undefined || algorithm === null) return undefined;
  const name = describeHash(algorithm)?.[2];
  if (name === undefined) throw invalidDigest(`: ${algorithm}`);
  return name;
}

function validateCall(algorithm, callback) {
  if (algorithm !== undefined && algorithm !== null) validateString(algorithm, 'algorithm');
  if (callback !== undefined) validateFunction(callback, 'callback');
}

/** The arguments that the native `sign` and `verify` both start with. */
function jobOf(handle, algorithm, message, options) {
  return [
    handle,
    hashNamed(algorithm),
    message,
    paramsOf(handle.algorithm, options),
    widthOf(handle, options),
  ];
}

export function sign(algorithm, data, key, callback) {
  validateCall(algorithm, callback);
  const message = bytesOf(data, 'data');
  if (!key) throw keyRequired();
  const options = readOptions(key);
  const job = jobOf(privateHandleOf(key), algorithm, message, options);
  return callback ? openssl.sign(...job, callback) : openssl.signSync(...job);
}

export function verify(algorithm, data, key, signature, callback) {
  validateCall(algorithm, callback);
  const message = bytesOf(data, 'data');
  const options = readOptions(key);
  validateBuffer(signature, 'signature');
  const job = [...jobOf(publicHandleOf(key), algorithm, message, options), signature];
  return callback ? openssl.verify(...job, callback) : openssl.verifySync(...job);
}

function setUp(stream, algorithm, options) {
  validateString(algorithm, 'algorithm');
  const traits = describeHash(algorithm);
  if (!traits) throw invalidDigest();
  slot.attach(stream, { digest: new Digest(algorithm), size: traits[0], name: traits[2], options });
}

export function Sign(algorithm, options) {
  if (!(this instanceof Sign)) return new Sign(algorithm, options);
  setUp(this, algorithm, options);
}

export function Verify(algorithm, options) {
  if (!(this instanceof Verify)) return new Verify(algorithm, options);
  setUp(this, algorithm, options);
}

function unfinished(stream) {
  const state = slot.of(stream);
  if (state.digest === undefined) throw codedError(Error, 'ERR_CRYPTO_INVALID_STATE', 'Not initialised');
  return state;
}

/** Ends the hash, and gives what `signDigest` and `verifyDigest` both take. */
function finish(stream, handle, options) {
  const { algorithm } = handle;
  if (algorithm !== 'RSA' && SIGNS_WHOLE_MESSAGES.test(algorithm))
    throw codedError(Error, 'ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported crypto operation');
  const state = unfinished(stream);
  const digest = state.digest.finish(state.size);
  state.digest = undefined;
  const params = paramsOf(algorithm, options) ?? {};
  params.digest = state.name;
  return { digest, params, width: widthOf(handle, options) };
}

const shared = {
  update(data, encoding) {
    validateChunk(data, encoding);
    unfinished(this).digest.update(data, encoding);
    return this;
  },

  _write(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  },
};

Object.assign(Sign.prototype, shared, {
  sign(key, encoding) {
    if (!key) throw keyRequired();
    const options = readOptions(key);
    const handle = privateHandleOf(key);
    const { digest, params, width } = finish(this, handle, options);
    return inEncoding(openssl.signDigest(handle, digest, params, width), encoding);
  },
});

Object.assign(Verify.prototype, shared, {
  verify(key, signature, encoding) {
    const options = readOptions(key);
    if (typeof key === 'string') validateData(signature, 'signature');
    const handle = publicHandleOf(key);
    const claimed = bytesOf(signature, 'signature', encoding);
    const { digest, params, width } = finish(this, handle, options);
    if (width !== undefined && claimed.byteLength !== 2 * width)
      throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Malformed signature');
    return openssl.verifyDigest(handle, digest, params, width, claimed);
  },
});

inheritWritableLazily(slot, Sign, Verify);

export function createSign(algorithm, options) {
  return new Sign(algorithm, options);
}

export function createVerify(algorithm, options) {
  return new Verify(algorithm, options);
}
