// The `blob:` URLs that stand for blobs.

import { load, requireBuiltin } from 'native:loader';
import { invalidArgType } from '../internal/errors.js';

const blobs = new Map();

export function createObjectURL(blob) {
  if (!(blob instanceof load('buffer/blob.js').Blob)) throw invalidArgType('obj', 'Blob', blob);
  const url = `blob:nodedata:${requireBuiltin('crypto').randomUUID()}`;
  blobs.set(url, blob);
  return url;
}

export function revokeObjectURL(url) {
  blobs.delete(url);
}

/** `buffer.resolveObjectURL` */
export function resolveObjectURL(url) {
  const blob = blobs.get(`${url}`);
  return blob?.slice(0, blob.size, blob.type);
}
