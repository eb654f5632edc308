import { outOfRange } from '../internal/errors.js';
import {
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../internal/validators.js';
import { bytesOf } from './arguments.js';
import { openssl } from './openssl.js';

// The bounds are those of RFC 9106.
const MIN_NONCE = 8;
const MIN_TAG = 4;
const MAX_LANES = 2 ** 24 - 1;
const MIN_BLOCKS_PER_LANE = 8;

function jobOf(algorithm, parameters) {
  validateString(algorithm, 'algorithm');
  validateOneOf(algorithm, 'algorithm', ['argon2d', 'argon2i', 'argon2id']);
  validateObject(parameters, 'parameters');
  const { parallelism, tagLength, memory, passes } = parameters;
  const bytes = (name) => bytesOf(parameters[name], `parameters.${name}`);
  const optional = (name) => (parameters[name] === undefined ? undefined : bytes(name));
  const [message, nonce] = [bytes('message'), bytes('nonce')];
  if (nonce.byteLength < MIN_NONCE)
    throw outOfRange('parameters.nonce.byteLength', `>= ${MIN_NONCE} && <= ${2 ** 32 - 1}`, nonce.byteLength);
  validateInteger(parallelism, 'parameters.parallelism', 1, MAX_LANES);
  validateUint32(tagLength, 'parameters.tagLength', MIN_TAG);
  validateUint32(memory, 'parameters.memory', MIN_BLOCKS_PER_LANE * parallelism);
  validateUint32(passes, 'parameters.passes', 1);
  const params = {
    lanes: parallelism,
    iter: passes,
    secret: optional('secret'),
    ad: optional('associatedData'),
  };
  return [algorithm, message, nonce, memory, tagLength, params];
}

export function argon2(algorithm, parameters, callback) {
  const job = jobOf(algorithm, parameters);
  validateFunction(callback, 'callback');
  openssl.argon2(...job, callback);
}

export const argon2Sync = (algorithm, parameters) => openssl.argon2Sync(...jobOf(algorithm, parameters));
