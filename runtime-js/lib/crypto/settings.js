// OpenSSL's settings, which hold for the whole process, so that no script may change them.

import { codedError, notImplemented } from '../internal/errors.js';
import { validateNumber, validateString } from '../internal/validators.js';
import { hasOpenssl, openssl } from './openssl.js';

/** Hashes and randomness do not come from OpenSSL, so no setting of it makes Coil compliant. */
export const getFips = () => 0;

export function setFips(isOn) {
  if (isOn) throw notImplemented('FIPS mode');
}

/** OpenSSL 4 has no engines. */
export function setEngine(id, flags) {
  validateString(id, 'id');
  if (flags) validateNumber(flags, 'flags');
  throw codedError(
    Error,
    'ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED',
    'Custom engines not supported by this OpenSSL',
  );
}

export function secureHeapUsed() {
  const [total, used, min] = hasOpenssl ? openssl.secureHeap() : [0, 0, 2];
  return { total, used, utilization: used / total, min };
}
