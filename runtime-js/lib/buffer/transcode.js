// `buffer.transcode`

import { normalizeEncoding } from 'native:buffer';
import { invalidArgType } from '../internal/errors.js';
import { Buffer } from './buffer.js';

/** For each character encoding, what it cannot hold. */
const UNMAPPABLE = {
  __proto__: null,
  ascii: /[^\0-\x7f]/gu,
  latin1: /[^\0-\xff]/gu,
  utf8: null,
  utf16le: null,
};

export function transcode(source, fromEncoding, toEncoding) {
  if (!(source instanceof Uint8Array)) throw invalidArgType('source', ['Buffer', 'Uint8Array'], source);
  if (source.length === 0) return Buffer.alloc(0);
  const [from, to] = [fromEncoding, toEncoding].map(normalizeEncoding);
  if (!(from in UNMAPPABLE && to in UNMAPPABLE)) {
    const code = 'U_ILLEGAL_ARGUMENT_ERROR';
    throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
  }
  const text = Buffer.prototype.toString.call(source, from === 'ascii' ? 'latin1' : from);
  return Buffer.from(UNMAPPABLE[to] ? text.replace(UNMAPPABLE[to], '?') : text, to);
}
