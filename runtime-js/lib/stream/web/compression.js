import { requireBuiltin } from 'native:loader';
import { codedError, invalidArgType } from '../../internal/errors.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { readableToWeb, writableToWeb } from './from-node.js';

const CODECS = {
  __proto__: null,
  deflate: ['Deflate', 'Inflate'],
  'deflate-raw': ['DeflateRaw', 'InflateRaw'],
  gzip: ['Gzip', 'Gunzip'],
  brotli: ['BrotliCompress', 'BrotliDecompress'],
};

/** The standard reports bad data as a TypeError. */
function asTypeError(error) {
  if (typeof error?.errno !== 'number') return error;
  return Object.assign(new TypeError(error.message, { cause: error }), { code: error.code });
}

function refuseShared(chunk) {
  if (ArrayBuffer.isView(chunk) && chunk.buffer instanceof SharedArrayBuffer)
    throw invalidArgType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

function createPair(className, format, direction) {
  const names = CODECS[`${format}`];
  if (!names) {
    const problem = `1st argument value '${format}' is not a valid enum value of type CompressionFormat.`;
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `Failed to construct '${className}': ${problem}`);
  }
  const codec = new (requireBuiltin('zlib')[names[direction]])({ rejectGarbageAfterEnd: true });
  return {
    writable: writableToWeb(codec, asTypeError, refuseShared),
    readable: readableToWeb(codec, {}, asTypeError),
  };
}

export class CompressionStream {
  #pair;

  constructor(format) {
    this.#pair = createPair('CompressionStream', format, 0);
  }

  get readable() {
    return this.#pair.readable;
  }

  get writable() {
    return this.#pair.writable;
  }
}

export class DecompressionStream {
  #pair;

  constructor(format) {
    this.#pair = createPair('DecompressionStream', format, 1);
  }

  get readable() {
    return this.#pair.readable;
  }

  get writable() {
    return this.#pair.writable;
  }
}

for (const Class of [CompressionStream, DecompressionStream]) {
  defineInterface(Class, ({ readable, writable }) => ({ readable, writable }));
}
