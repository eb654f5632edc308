import { runtimeOptions } from 'native:options';
import { DEFAULT_CIPHERS } from './ciphers.js';
import { checkServerIdentity } from './identity.js';

/** The lowest version that a flag names wins. */
function defaultMinVersion() {
  if (runtimeOptions.network.tlsMinV10) return 'TLSv1';
  if (runtimeOptions.network.tlsMinV11) return 'TLSv1.1';
  return runtimeOptions.network.tlsMinV13 && !runtimeOptions.network.tlsMinV12 ? 'TLSv1.3' : 'TLSv1.2';
}

/** The defaults that a program may assign. `index.js` makes this object the module itself. */
export const settings = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: runtimeOptions.network.tlsCipherList ?? DEFAULT_CIPHERS,
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: defaultMinVersion(),
  DEFAULT_MAX_VERSION:
    runtimeOptions.network.tlsMaxV12 && !runtimeOptions.network.tlsMaxV13 ? 'TLSv1.2' : 'TLSv1.3',
  checkServerIdentity,
};
