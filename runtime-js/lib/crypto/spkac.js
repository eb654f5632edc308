// `Certificate`, which reads signed public keys and challenges.

import { bytesOf } from './arguments.js';
import { openssl } from './openssl.js';

function read(spkac, encoding) {
  const [key, challenge, isSigned = false] = openssl.readSpkac(bytesOf(spkac, 'spkac', encoding)) ?? [];
  return { key, challenge, isSigned };
}

const methods = {
  verifySpkac: (spkac, encoding) => read(spkac, encoding).isSigned,
  exportPublicKey: (spkac, encoding) => read(spkac, encoding).key?.encodePublic('spki', true) ?? '',
  exportChallenge: (spkac, encoding) => read(spkac, encoding).challenge ?? '',
};

export function Certificate() {
  if (!(this instanceof Certificate)) return new Certificate();
}

Object.assign(Certificate, methods);
Object.assign(Certificate.prototype, methods);
