// The context of a `tls.connect`. Making one costs a fifth of a handshake, and far more with a long `ca`,
// so the last is used again for the same options.

import { defaultAuthorities } from './authorities.js';
import { createSecureContext } from './context.js';
import tls from './index.js';
import { bytesOf } from './pem.js';

/** A context with any of these is not kept: they are secret, or rare. */
const UNSHARED = 'key cert pfx crl dhparam ticketKeys privateKeyIdentifier clientCertEngine'.split(' ');
const COMPARED =
  `ciphers sigalgs ecdhCurve minVersion maxVersion secureProtocol secureOptions honorCipherOrder
  allowPartialTrustChain sessionIdContext sessionTimeout`.split(/\s+/);

let last;

/** All that a context is made from. Bytes become text, since they can change in place. */
function ingredientsOf(options) {
  const { ca } = options;
  const authorities = ca ? [ca].flat() : [defaultAuthorities()];
  return [
    tls.DEFAULT_CIPHERS,
    tls.DEFAULT_ECDH_CURVE,
    tls.DEFAULT_MIN_VERSION,
    tls.DEFAULT_MAX_VERSION,
    ...COMPARED.map((name) => options[name]),
    ...authorities.map((item) => (ArrayBuffer.isView(item) ? bytesOf(item).toString() : item)),
  ];
}

export function clientContext(options) {
  const isShareable =
    tls.createSecureContext === createSecureContext && UNSHARED.every((name) => options[name] === undefined);
  if (!isShareable) return tls.createSecureContext(options);
  const ingredients = ingredientsOf(options);
  const isSame =
    ingredients.length === last?.ingredients.length &&
    ingredients.every((it, i) => it === last.ingredients[i]);
  if (!isSame) last = { ingredients, secureContext: createSecureContext(options) };
  return last.secureContext;
}
