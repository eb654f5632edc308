// `native:openssl`, which is empty in a build without the `tls` feature.

import * as binding from 'native:openssl';
import { codedError } from '../internal/errors.js';

export const hasOpenssl = 'Key' in binding;

function refuse() {
  const message = 'Ciphers and public keys need OpenSSL, and this build of Coil lacks the tls feature';
  throw codedError(Error, 'ERR_NO_CRYPTO', message);
}

export const openssl = hasOpenssl ? { ...binding } : new Proxy({}, { get: refuse });
