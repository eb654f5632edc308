// What a module can import from `wasm:js-string`. Its numbers are unsigned, and arrive signed.

import * as native from 'native:wasm';

const { WebAssembly, readCharCodes, writeCharCodes } = native;
const MAX_CODE_POINT = 0x10ffff;

function trap(message) {
  throw new WebAssembly.RuntimeError(message);
}

const cast = (value) => (typeof value === 'string' ? value : trap('illegal cast'));
const castOrNull = (value) => (value === null ? null : cast(value));
const within = (text, index) =>
  index >>> 0 < cast(text).length ? index : trap('string offset out of bounds');
const outsideArray = () => trap('array element access out of bounds');

const builtins = {
  __proto__: null,
  cast,
  test: (value) => typeof value === 'string',
  length: (text) => cast(text).length,
  charCodeAt: (text, index) => cast(text).charCodeAt(within(text, index)),
  codePointAt: (text, index) => cast(text).codePointAt(within(text, index)),
  concat: (left, right) => cast(left) + cast(right),
  substring: (text, start, end) => cast(text).slice(start >>> 0, end >>> 0),
  equals: (left, right) => castOrNull(left) === castOrNull(right),
  compare: (left, right) => (cast(left) < cast(right) ? -1 : left > right),
  fromCharCode: (code) => String.fromCharCode(code),
  fromCodePoint: (code) =>
    code >>> 0 <= MAX_CODE_POINT ? String.fromCodePoint(code) : trap(`Invalid code point ${code >>> 0}`),
  fromCharCodeArray: (array, start, end) => readCharCodes(array, start >>> 0, end >>> 0) ?? outsideArray(),
  intoCharCodeArray: (text, array, start) =>
    writeCharCodes(cast(text), array, start >>> 0) ? text.length : outsideArray(),
};

/** @param {string} name */
export const stringBuiltin = (name) => builtins[name];
