// Checks what loader hooks return. `hook` is how a message names the one at fault.

import { codedError, describeValue } from '../internal/errors.js';

const SOURCE_TYPES = 'a string, an ArrayBuffer, or a TypedArray';

/** The loader needs no source for these, or reads the file itself. */
const FORMATS_WITHOUT_SOURCE = new Set(['addon', 'builtin', 'commonjs', 'commonjs-typescript']);

export function invalidProperty(expected, hook, property, value) {
  const message = `Expected ${expected} to be returned for the "${property}" from the "${hook}" hook but got ${describeValue(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
}

const isSource = (value) =>
  typeof value === 'string' ||
  ArrayBuffer.isView(value) ||
  value instanceof ArrayBuffer ||
  value instanceof SharedArrayBuffer;

/** @param {'resolve' | 'load'} step */
export function checkProperties(step, { url, format, source, importAttributes }, hook) {
  if (format != null && typeof format !== 'string') throw invalidProperty('a string', hook, 'format', format);
  if (step === 'load') {
    const isValid = source == null ? FORMATS_WITHOUT_SOURCE.has(format) : isSource(source);
    if (!isValid) throw invalidProperty(SOURCE_TYPES, hook, 'source', source);
  } else if (typeof url !== 'string') {
    throw invalidProperty('a URL string', hook, 'url', url);
  } else if (importAttributes != null && typeof importAttributes !== 'object') {
    throw invalidProperty('an object', hook, 'importAttributes', importAttributes);
  }
}
