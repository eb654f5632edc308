// The errors of TLS. Their codes are OpenSSL's, since programs match on them.

import * as binding from 'native:tls';
import { codedError, notImplemented } from '../internal/errors.js';

/** The verdicts that Node has a code for, from OpenSSL's number 2 on. */
const VERDICTS = `UNABLE_TO_GET_ISSUER_CERT UNABLE_TO_GET_CRL UNABLE_TO_DECRYPT_CERT_SIGNATURE
  UNABLE_TO_DECRYPT_CRL_SIGNATURE UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY CERT_SIGNATURE_FAILURE CRL_SIGNATURE_FAILURE
  CERT_NOT_YET_VALID CERT_HAS_EXPIRED CRL_NOT_YET_VALID CRL_HAS_EXPIRED ERROR_IN_CERT_NOT_BEFORE_FIELD
  ERROR_IN_CERT_NOT_AFTER_FIELD ERROR_IN_CRL_LAST_UPDATE_FIELD ERROR_IN_CRL_NEXT_UPDATE_FIELD OUT_OF_MEM
  DEPTH_ZERO_SELF_SIGNED_CERT SELF_SIGNED_CERT_IN_CHAIN UNABLE_TO_GET_ISSUER_CERT_LOCALLY
  UNABLE_TO_VERIFY_LEAF_SIGNATURE CERT_CHAIN_TOO_LONG CERT_REVOKED UNSPECIFIED PATH_LENGTH_EXCEEDED
  INVALID_PURPOSE CERT_UNTRUSTED CERT_REJECTED`;
const FIRST_VERDICT = 2;
const OTHER_VERDICTS = { 62: 'HOSTNAME_MISMATCH', 79: 'INVALID_CA' };

/** Why the peer's certificate is not trusted, or `null`. */
export function peerFault(handle) {
  const verdict = binding.verifyPeer(handle);
  if (!verdict) return null;
  const [number, message] = verdict;
  const code = VERDICTS.split(/\s+/)[number - FIRST_VERDICT] ?? OTHER_VERDICTS[number] ?? 'UNSPECIFIED';
  return Object.assign(new Error(message), { code });
}

/** A failure of the protocol. `text` has a line for each of OpenSSL's errors, and `reason` is the first's. */
export function protocolError(text, library, reason = 'unknown error') {
  const code = `ERR_SSL_${reason.toUpperCase().replaceAll(' ', '_')}`;
  return Object.assign(new Error(text || reason), { library, reason, code });
}

export const calledTwice = () => codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');

export function requireTls() {
  if (!binding.SecureContext) throw notImplemented('TLS without the "tls" feature');
}
