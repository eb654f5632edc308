// Checks the options of a call or a stream, and turns them into the settings of the binding.

import buffer from '../buffer/index.js';
import { codedError, invalidArgType, outOfRange } from '../internal/errors.js';
import constants from './constants.js';

const MAX_LENGTH = buffer.kMaxLength;

// Each library's flush values: none, a full one, the last one, and the highest.
const ZLIB = { noFlush: 0, fullFlush: 3, finish: 4, maxFlush: 5 };
const BROTLI = { noFlush: 0, fullFlush: 1, finish: 2, maxFlush: 3, name: 'Brotli', maxParam: 8 };
const ZSTD = { noFlush: 0, fullFlush: 1, finish: 2, maxFlush: 2, name: 'zstd', maxParam: 402 };

const kind = (call, format, compresses, library = ZLIB) => ({ call, format, compresses, library });

/** By the name of the stream class. `call` names the function that converts a whole buffer. */
export const KINDS = {
  Deflate: kind('deflate', 'zlib', true),
  Inflate: kind('inflate', 'zlib', false),
  Gzip: kind('gzip', 'gzip', true),
  Gunzip: kind('gunzip', 'gzip', false),
  DeflateRaw: kind('deflateRaw', 'raw', true),
  InflateRaw: kind('inflateRaw', 'raw', false),
  Unzip: kind('unzip', 'either', false),
  BrotliCompress: kind('brotliCompress', 'brotli', true, BROTLI),
  BrotliDecompress: kind('brotliDecompress', 'brotli', false, BROTLI),
  ZstdCompress: kind('zstdCompress', 'zstd', true, ZSTD),
  ZstdDecompress: kind('zstdDecompress', 'zstd', false, ZSTD),
};

export const isBytes = (value) =>
  ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;

/** `undefined` and `NaN` stand for the fallback. */
export function numberInRange(value, name, min, max, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value < min || value > max)
    throw outOfRange(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
  return Math.trunc(value);
}

/** A flat list: each parameter's number, and then its value. */
function readParams(params, { name, maxParam }) {
  const values = new Map();
  for (const [key, value] of Object.entries(params)) {
    const number = Number(key);
    if (!Number.isInteger(number) || number < 0 || number > maxParam || values.has(number)) {
      throw codedError(
        RangeError,
        `ERR_${name.toUpperCase()}_INVALID_PARAM`,
        `${key} is not a valid ${name} parameter`,
      );
    }
    if (typeof value !== 'number' && typeof value !== 'boolean')
      throw invalidArgType('options.params[key]', 'number', value);
    values.set(number, value >>> 0);
  }
  return [...values].flat();
}

function readDeflateOptions(settings, options) {
  const { format, compresses } = settings;
  const { windowBits } = options;
  const readsHeader = !compresses && format !== 'raw';
  const least = compresses && format === 'gzip' ? 9 : 8;
  const fromHeader = readsHeader && (windowBits ?? 0) === 0;
  settings.windowBits = fromHeader ? 0 : numberInRange(windowBits, 'options.windowBits', least, 15, 15);
  settings.level = numberInRange(options.level, 'options.level', -1, 9, settings.level);
  settings.memLevel = numberInRange(options.memLevel, 'options.memLevel', 1, 9, settings.memLevel);
  settings.strategy = numberInRange(options.strategy, 'options.strategy', 0, 4, settings.strategy);
}

export function readSettings({ format, compresses, library }, options) {
  const settings = {
    format,
    compresses,
    windowBits: constants.Z_DEFAULT_WINDOWBITS,
    level: constants.Z_DEFAULT_COMPRESSION,
    memLevel: constants.Z_DEFAULT_MEMLEVEL,
    strategy: constants.Z_DEFAULT_STRATEGY,
    dictionary: options?.dictionary,
    params: [],
    pledgedSrcSize: undefined,
    rejectGarbageAfterEnd: options?.rejectGarbageAfterEnd === true,
    chunkSize: constants.Z_DEFAULT_CHUNK,
    flush: library.noFlush,
    finishFlush: library.finish,
    maxOutputLength: MAX_LENGTH,
  };
  if (!options) return settings;
  if (library === ZLIB) readDeflateOptions(settings, options);
  else if (options.params) settings.params = readParams(options.params, library);
  if (settings.dictionary !== undefined && !isBytes(settings.dictionary)) {
    throw invalidArgType(
      'options.dictionary',
      ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'],
      settings.dictionary,
    );
  }
  const read = (name, min, max) => {
    settings[name] = numberInRange(options[name], `options.${name}`, min, max, settings[name]);
  };
  if (library === ZSTD) read('pledgedSrcSize', 0, Number.MAX_SAFE_INTEGER);
  read('chunkSize', constants.Z_MIN_CHUNK, Infinity);
  read('flush', 0, library.maxFlush);
  read('finishFlush', 0, library.maxFlush);
  read('maxOutputLength', 1, MAX_LENGTH);
  return settings;
}
