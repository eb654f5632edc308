import { codedError } from '../internal/errors.js';
import constants from './constants.js';

const nameOf = (prefix, errno) =>
  Object.keys(constants).find((name) => name.startsWith(prefix) && constants[name] === errno) ??
  `${prefix}${errno}`;

const STATUSES = [
  'OK',
  'STREAM_END',
  'NEED_DICT',
  'ERRNO',
  'STREAM_ERROR',
  'DATA_ERROR',
  'MEM_ERROR',
  'BUF_ERROR',
  'VERSION_ERROR',
];

/** zlib's statuses, from name to number and back. */
export const codes = {};
for (const status of STATUSES) {
  const name = `Z_${status}`;
  codes[name] = constants[name];
  codes[constants[name]] = name;
}
Object.freeze(codes);

const CODE_BY_LIBRARY = {
  zlib: (errno) => codes[errno],
  zstd: (errno) => nameOf('ZSTD_error_', errno),
  brotli: (errno) => nameOf('BROTLI_DECODER_ERROR_', errno).replace('BROTLI_DECODER', 'ERR_'),
  'brotli-encoder': () => 'ERR_BROTLI_COMPRESSION_FAILED',
};

/** The binding calls this when a library refuses its data. */
export const dataError = ([library, errno, message]) =>
  Object.assign(new Error(message), { errno, code: CODE_BY_LIBRARY[library](errno) });

export const trailingJunk = () =>
  codedError(
    TypeError,
    'ERR_TRAILING_JUNK_AFTER_STREAM_END',
    'Trailing junk found after the end of the compressed stream',
  );
