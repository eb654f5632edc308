import * as binding from 'native:crypto';
import { load } from 'native:loader';
import { invalidArgType, outOfRange } from '../internal/errors.js';
import { validateBoolean, validateFunction, validateNumber, validateObject } from '../internal/validators.js';
import { asBuffer, isBytes } from './arguments.js';

const MAX_SIZE = 2 ** 31 - 1;
const MAX_RANGE = 2 ** 48 - 1;
const MAX_WEB_SIZE = 65536;

export function randomBytes(size, callback) {
  validateNumber(size, 'size', 0, MAX_SIZE);
  if (callback === undefined) return binding.randomBytesSync(Math.floor(size));
  validateFunction(callback, 'callback');
  binding.randomBytes(Math.floor(size), callback);
}

/** The part of `buffer` to fill. Offset and size count the elements of a typed array. */
function regionOf(buffer, offset = 0, size = undefined) {
  if (!isBytes(buffer)) throw invalidArgType('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  const inBytes = (count, name, max) => {
    validateNumber(count, name);
    const bytes = count * (buffer.BYTES_PER_ELEMENT ?? 1);
    validateNumber(bytes, name, 0, max);
    return Math.floor(bytes);
  };
  const { byteLength } = buffer;
  const start = inBytes(offset, 'offset', Math.min(byteLength, MAX_SIZE));
  const end = size === undefined ? byteLength : start + inBytes(size, 'size', MAX_SIZE);
  if (end > byteLength) throw outOfRange('size + offset', `<= ${byteLength}`, end);
  return asBuffer(buffer).subarray(start, end);
}

export function randomFillSync(buffer, offset = 0, size = undefined) {
  binding.fillRandom(regionOf(buffer, offset, size));
  return buffer;
}

export function randomFill(buffer, offset, size, callback) {
  if (typeof offset === 'function') [offset, size, callback] = [0, undefined, offset];
  else if (typeof size === 'function') [size, callback] = [undefined, size];
  const region = regionOf(buffer, offset, size);
  validateFunction(callback, 'callback');
  binding.randomBytes(region.length, (error, bytes) => {
    if (error) return callback(error);
    // The buffer may have been transferred meanwhile.
    if (region.length === bytes.length && bytes.length > 0) region.set(bytes);
    callback(null, buffer);
  });
}

export function randomInt(min, max, callback) {
  const hasMin = max !== undefined && typeof max !== 'function';
  if (!hasMin) [min, max, callback] = [0, min, max];
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw invalidArgType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw invalidArgType('max', 'a safe integer', max);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min > MAX_RANGE) throw outOfRange(hasMin ? 'max - min' : 'max', `<= ${MAX_RANGE}`, max - min);
  const value = min + binding.randomBelow(max - min);
  if (callback === undefined) return value;
  process.nextTick(callback, undefined, value);
}

/** There is no cache of entropy to disable, so the option is only checked. */
function validateUuidOptions(options) {
  validateObject(options, 'options');
  if (options.disableEntropyCache !== undefined)
    validateBoolean(options.disableEntropyCache, 'options.disableEntropyCache');
}

export function randomUUID(options) {
  if (options !== undefined) validateUuidOptions(options);
  return binding.uuid();
}

export function randomUUIDv7(options) {
  if (options !== undefined) validateUuidOptions(options);
  return binding.uuid(Date.now());
}

export function getRandomValues(array) {
  const refuse = (message, name) => new (load('internal/dom-exception.js').DOMException)(message, name);
  if (!ArrayBuffer.isView(array) || !/int\d/i.test(array[Symbol.toStringTag])) {
    throw refuse('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > MAX_WEB_SIZE)
    throw refuse('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  binding.fillRandom(array);
  return array;
}
