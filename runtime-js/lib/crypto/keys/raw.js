// Keys as bare bytes: a point, a scalar or a seed.

import { codedError } from '../../internal/errors.js';
import { openssl } from '../openssl.js';
import { asymmetricTypeOf } from './objects.js';

export const RAW_FORMATS = { public: ['raw-public'], private: ['raw-private', 'raw-seed'] };

const PARTS = { 'raw-public': 'pub', 'raw-private': 'priv', 'raw-seed': 'seed' };

const COMPRESSED = 2;
const UNCOMPRESSED = 4;

/** Whether keys of this `asymmetricKeyType` have such a form. */
export function hasRawFormat(type, format) {
  if (type === undefined || ['rsa', 'rsa-pss', 'dsa', 'dh'].includes(type)) return false;
  return format === 'raw-public' || format === (type.startsWith('ml-') ? 'raw-seed' : 'raw-private');
}

export const incompatibleFormat = (message = 'The selected key encoding is incompatible with the key type') =>
  codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', message);

/** The point at infinity is written as one byte, and is nobody's key. */
function finite(point) {
  if (point?.byteLength > 1) return point;
  throw codedError(
    Error,
    'ERR_OSSL_EC_POINT_AT_INFINITY',
    'error:0800006A:elliptic curve routines::point at infinity',
  );
}

export function toRaw(handle, format, isCompressed = false) {
  const type = asymmetricTypeOf(handle);
  if (!hasRawFormat(type, format)) throw incompatibleFormat();
  if (type === 'ec') {
    const curve = handle.text('group') ?? '';
    if (format === 'raw-private') return handle.number('priv', openssl.describeCurve(curve)[3]);
    return openssl.convertPoint(curve, finite(handle.bytes('pub')), isCompressed ? COMPRESSED : UNCOMPRESSED);
  }
  const bytes = handle.bytes(PARTS[format]);
  if (bytes) return bytes;
  throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'key does not have an available seed');
}

/** The handle of a key. `curve` is for the type `ec`. */
export function fromRaw(type, format, bytes, curve = undefined) {
  const isPrivate = format !== 'raw-public';
  // To OpenSSL an empty part is a missing one, and it would make a key without it.
  if (bytes.byteLength === 0) throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'The key is empty');
  if (type !== 'ec') return new openssl.Key(type, { [PARTS[format]]: bytes }, isPrivate);
  const [group] = openssl.describeCurve(curve);
  if (!isPrivate) return new openssl.Key('EC', { group, pub: finite(bytes) }, false);
  return new openssl.Key(
    'EC',
    { group, pub: openssl.publicPoint(group, bytes), priv: { bigEndian: bytes } },
    true,
  );
}
