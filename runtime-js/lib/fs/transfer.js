// `read`, `write`, `readv` and `writev`, in their many signatures.

import { normalizeEncoding } from 'native:buffer';
import * as native from 'native:fs';
import { Buffer } from '../buffer/buffer.js';
import { invalidArgType, invalidArgValue, outOfRange } from '../internal/errors.js';
import { validateBuffer, validateFunction, validateInt32, validateInteger } from '../internal/validators.js';

const DEFAULT_READ_SIZE = 16384;
const LAST_POSITION = 2n ** 63n - 1n;
const { isView } = ArrayBuffer;

function checkPosition(position, length) {
  if (typeof position === 'number') return validateInteger(position, 'position', -1);
  if (typeof position !== 'bigint') throw invalidArgType('position', ['integer', 'bigint'], position);
  const last = LAST_POSITION - BigInt(length);
  if (position < -1n || position > last) throw outOfRange('position', `>= -1 && <= ${last}`, position);
}

function checkOptions(options) {
  if (options !== undefined && (typeof options !== 'object' || Array.isArray(options))) {
    throw invalidArgType('options', 'Object', options);
  }
}

function checkRead(buffer, givenOffset, givenLength, position) {
  validateBuffer(buffer);
  const offset = givenOffset ?? 0;
  if (offset !== 0) validateInteger(offset, 'offset', 0);
  const length = givenLength | 0;
  if (position !== null && position !== undefined) checkPosition(position, length);
  if (length === 0) return { buffer, offset, length, position };
  const room = buffer.byteLength - offset;
  if (buffer.byteLength === 0) throw invalidArgValue('buffer', buffer, 'is empty and cannot be written');
  if (length < 0 || length > room) throw outOfRange('length', length < 0 ? '>= 0' : `<= ${room}`, length);
  return { buffer, offset, length, position };
}

/** From `()`, `(options)`, `(buffer[, options])` or `(buffer, offset, length[, position])`. */
export function readRequest(args) {
  if (args.length > 2) return checkRead(args[0], args[1], args[2], args[3]);
  const hasBuffer = args.length === 2 || isView(args[0]);
  const options = args[hasBuffer ? 1 : 0];
  checkOptions(options);
  const { buffer = Buffer.alloc(DEFAULT_READ_SIZE) } = hasBuffer
    ? { buffer: args[0] ?? null }
    : (options ?? {});
  const { offset = 0, length = buffer?.byteLength - offset, position } = options ?? {};
  return checkRead(buffer, offset, length, position);
}

/** From `(buffer[, options])`, `(buffer[, offset[, length[, position]]])` or `(string[, position[, encoding]])`. */
export function writeRequest(data, second, third, fourth) {
  if (typeof data === 'string') {
    const encoding = normalizeEncoding(third) ?? 'utf8';
    if (encoding === 'hex' && data.length % 2 === 1) {
      throw invalidArgValue('encoding', third, `is invalid for data of length ${data.length}`);
    }
    const buffer = Buffer.from(data, encoding);
    return { buffer, offset: 0, length: buffer.length, position: second };
  }
  if (!isView(data)) throw invalidArgType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  const given =
    typeof second === 'object' && second !== null
      ? second
      : { offset: second, length: third, position: fourth };
  const offset = given.offset ?? 0;
  if (offset !== 0) validateInteger(offset, 'offset', 0);
  const room = data.byteLength - offset;
  const length = typeof given.length === 'number' ? given.length : room;
  if (room < 0) throw outOfRange('offset', `<= ${data.byteLength}`, offset);
  if (length < 0 || length > room) throw outOfRange('length', length < 0 ? '>= 0' : `<= ${room}`, length);
  validateInt32(length, 'length', 0);
  return { buffer: data, offset, length, position: given.position };
}

export function checkBuffers(buffers) {
  if (!Array.isArray(buffers) || !buffers.every(isView))
    throw invalidArgType('buffers', 'ArrayBufferView[]', buffers);
}

/** Removes the callback from the end of `args`. Wrappers often pass `undefined` after it. */
function takeCallback(args) {
  while (args.length > 0 && args[args.length - 1] === undefined) args.pop();
  return typeof args[args.length - 1] === 'function' ? args.pop() : undefined;
}

/** Starts a transfer whose callback also gets `subject`, the caller's data. */
function start(transfer, fd, { buffer, position, offset, length }, subject, callback) {
  validateFunction(callback, 'cb');
  transfer(fd, buffer, position, offset, length, (error, count) => callback(error, count ?? 0, subject));
}

export function read(fd, ...args) {
  validateInt32(fd, 'fd', 0);
  const callback = takeCallback(args);
  const request = readRequest(args);
  if (request.length > 0) return start(native.read, fd, request, request.buffer, callback);
  validateFunction(callback, 'cb');
  process.nextTick(callback, null, 0, request.buffer);
}

export function readSync(fd, ...args) {
  validateBuffer(args[0]);
  const { buffer, position, offset, length } = readRequest(
    typeof args[1] === 'object' && args[2] === undefined ? args.slice(0, 2) : args,
  );
  return length === 0 ? 0 : native.readSync(fd, buffer, position, offset, length);
}

export function write(fd, data, ...args) {
  validateInt32(fd, 'fd', 0);
  const callback = takeCallback(args);
  start(native.write, fd, writeRequest(data, args[0], args[1], args[2]), data, callback);
}

export function writeSync(fd, data, second, third, fourth) {
  const { buffer, position, offset, length } = writeRequest(data, second, third, fourth);
  return native.writeSync(fd, buffer, position, offset, length);
}

export function readv(fd, buffers, position, callback = position) {
  validateInt32(fd, 'fd', 0);
  checkBuffers(buffers);
  start(native.read, fd, { buffer: buffers, position }, buffers, callback);
}

export function readvSync(fd, buffers, position) {
  checkBuffers(buffers);
  return native.readSync(fd, buffers, position);
}

export function writev(fd, buffers, position, callback = position) {
  validateInt32(fd, 'fd', 0);
  checkBuffers(buffers);
  start(native.write, fd, { buffer: buffers, position }, buffers, callback);
}

export function writevSync(fd, buffers, position) {
  checkBuffers(buffers);
  return native.writeSync(fd, buffers, position);
}
