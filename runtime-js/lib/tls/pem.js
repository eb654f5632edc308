// Keys and certificates as options give them.

import { Buffer } from '../buffer/buffer.js';
import { invalidArgType } from '../internal/errors.js';

export const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** A string or a view, without the byte order marks that joining files leaves in it. */
export function pemOf(value, name) {
  if (typeof value === 'string') return value.replaceAll('\ufeff', '');
  if (!ArrayBuffer.isView(value)) {
    throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
  }
  const bytes = bytesOf(value);
  return bytes.includes('\ufeff') ? pemOf(bytes.toString()) : bytes;
}
