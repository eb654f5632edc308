// Web IDL's conversions, for the types that Web Crypto uses. Each takes a value and its place, which
// is the start of the error's message.

import { kindOf } from 'native:util';
import { codedError } from '../../internal/errors.js';
import { cryptoKeySlot } from '../arguments.js';

const refusal = (place, problem, code = 'ERR_INVALID_ARG_TYPE') =>
  codedError(TypeError, code, `${place} ${problem}.`);

export const isObject = (value) =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

export function string(value, place) {
  if (typeof value === 'symbol') throw refusal(place, 'is a Symbol and cannot be converted to a string');
  return `${value}`;
}

function integer(value, place) {
  if (typeof value === 'bigint') throw refusal(place, 'is a BigInt and cannot be converted to a number');
  if (typeof value === 'symbol') throw refusal(place, 'is a Symbol and cannot be converted to a number');
  return Math.trunc(value) + 0;
}

/** An unsigned integer with `[EnforceRange]`. */
const upTo = (most) => (value, place) => {
  const number = integer(value, place);
  if (!Number.isFinite(number)) throw refusal(place, 'is not a finite number');
  if (number >= 0 && number <= most) return number;
  throw refusal(place, `is outside the expected range of 0 to ${most}`, 'ERR_OUT_OF_RANGE');
};

export const octet = upTo(2 ** 8 - 1);
export const unsignedShort = upTo(2 ** 16 - 1);
export const unsignedLong = upTo(2 ** 32 - 1);

/** The length of derived bits, which wraps. */
export const bitLength = (value, place) =>
  value === null || value === undefined ? null : integer(value, place) >>> 0;

/** A `Uint8Array`, perhaps a `Buffer`, over the same memory. A detached buffer is empty. */
export function bufferSource(value, place) {
  const isView = ArrayBuffer.isView(value);
  if (isView && value instanceof Uint8Array && value.buffer instanceof ArrayBuffer) return value;
  const buffer = isView ? value.buffer : value;
  if (kindOf(buffer) !== 'ArrayBuffer') {
    throw isView
      ? refusal(place, 'is a view on a SharedArrayBuffer, which is not allowed')
      : refusal(place, 'is not instance of ArrayBuffer, Buffer, TypedArray, or DataView');
  }
  if (buffer.byteLength === 0) return new Uint8Array(0);
  return isView ? new Uint8Array(buffer, value.byteOffset, value.byteLength) : new Uint8Array(buffer);
}

export function bigInteger(value, place) {
  if (!ArrayBuffer.isView(value) || value[Symbol.toStringTag] !== 'Uint8Array')
    throw refusal(place, 'is not an Uint8Array object');
  return new Uint8Array(bufferSource(value, place));
}

/** The state of the key. */
export function cryptoKey(value, place) {
  if (!cryptoKeySlot.has(value)) throw refusal(place, 'is not of type CryptoKey');
  return cryptoKeySlot.of(value);
}

export const algorithmIdentifier = (value, place) => (isObject(value) ? value : string(value, place));

const enumeration = (name, choices) => (value, place) => {
  const text = string(value, place);
  if (choices.includes(text)) return text;
  throw refusal(place, `value '${text}' is not a valid enum value of type ${name}`, 'ERR_INVALID_ARG_VALUE');
};

const sequence = (element) => (value, place) => {
  if (!isObject(value) || typeof value[Symbol.iterator] !== 'function')
    throw refusal(place, 'can not be converted to sequence');
  return Array.from(value, (each, index) => element(each, `${place}[${index}]`));
};

export const optional = (convert) => ({ convert });

/**
 * @param {string} name
 * @param {object} members The conversion of each, which is required unless it is wrapped in `optional`.
 * @param {(result: object) => void} [validate]
 */
export function dictionary(name, members, validate) {
  const fields = Object.keys(members)
    .sort()
    .map((key) => ({
      key,
      convert: members[key].convert ?? members[key],
      isRequired: !members[key].convert,
      suffix: `: '${key}' of '${name}'`,
    }));
  return (value, place) => {
    if (value !== undefined && value !== null && !isObject(value))
      throw refusal(place, 'can not be converted to a dictionary');
    const result = {};
    for (let index = 0; index < fields.length; index++) {
      const { key, convert, isRequired, suffix } = fields[index];
      const member = value?.[key];
      if (member !== undefined) result[key] = convert(member, place + suffix);
      else if (isRequired)
        throw refusal(
          place,
          `can not be converted to '${name}' because '${key}' is required in '${name}'`,
          'ERR_MISSING_OPTION',
        );
    }
    validate?.(result);
    return result;
  };
}

export const keyFormat = enumeration('KeyFormat', [
  'raw',
  'raw-public',
  'raw-seed',
  'raw-secret',
  'raw-private',
  'pkcs8',
  'spki',
  'jwk',
]);

/** In the order in which a key lists them. */
export const USAGES = `encrypt decrypt sign verify deriveKey deriveBits wrapKey unwrapKey
  encapsulateKey encapsulateBits decapsulateKey decapsulateBits`.split(/\s+/);

const usageList = sequence(enumeration('KeyUsage', USAGES));

export function keyUsages(value, place) {
  const given = usageList(value, place);
  return USAGES.filter((usage) => given.includes(usage));
}

const JWK_STRINGS = 'kty use alg crv x y d n e p q dp dq qi k pub priv'.split(' ');

export const jsonWebKey = dictionary('JsonWebKey', {
  ...Object.fromEntries(JWK_STRINGS.map((name) => [name, optional(string)])),
  key_ops: optional(sequence(string)),
  ext: optional(Boolean),
});
