import { flag, flagValue } from 'native:flags';
import { DEFAULT_CIPHERS } from './ciphers.js';
import { checkServerIdentity } from './identity.js';

/** The defaults that a program may assign. `index.js` makes this object the module itself. */
export const settings = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: flagValue('--tls-cipher-list') ?? DEFAULT_CIPHERS,
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: flag('--tls-min-v1.3') && !flag('--tls-min-v1.2') ? 'TLSv1.3' : 'TLSv1.2',
  DEFAULT_MAX_VERSION: flag('--tls-max-v1.2') && !flag('--tls-max-v1.3') ? 'TLSv1.2' : 'TLSv1.3',
  checkServerIdentity,
};
