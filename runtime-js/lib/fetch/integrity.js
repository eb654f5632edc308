// The `integrity` option of `fetch`.

import { requireBuiltin } from 'native:loader';
import { Body } from './body.js';

const DIGESTS_BY_STRENGTH = ['sha512', 'sha384', 'sha256'];

const asBase64url = (text) =>
  text
    .replace(/={1,2}$/, '')
    .replaceAll('+', '-')
    .replaceAll('/', '_');

function parseEntry(entry) {
  const [, algorithm, digest] = /^([^-?]*)-?([^?]*)/.exec(entry);
  return { algorithm: algorithm.toLowerCase(), digest: asBase64url(digest) };
}

/** Reads the whole body, and gives it back if a digest of the strongest kind in `integrity` matches. */
export async function verified(body, integrity) {
  if (!body) throw new Error('a response without a body has no integrity');
  const entries = integrity.split(/\s+/).map(parseEntry);
  const strongest = DIGESTS_BY_STRENGTH.find((name) => entries.some(({ algorithm }) => algorithm === name));
  if (!strongest) return body;
  const source = await body.readAll();
  const actual = requireBuiltin('crypto').createHash(strongest).update(source).digest('base64url');
  if (entries.some(({ algorithm, digest }) => algorithm === strongest && digest === actual)) {
    return new Body({ source });
  }
  throw new Error('integrity mismatch');
}
