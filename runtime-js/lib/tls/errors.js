// The errors of TLS. Their codes are OpenSSL's, since programs match on them.

const VERIFY_MESSAGES = {
  CERT_HAS_EXPIRED: 'certificate has expired',
  CERT_NOT_YET_VALID: 'certificate is not yet valid',
  CERT_REJECTED: 'certificate rejected',
  CERT_REVOKED: 'certificate revoked',
  CERT_SIGNATURE_FAILURE: 'certificate signature failure',
  CRL_HAS_EXPIRED: 'CRL has expired',
  CRL_SIGNATURE_FAILURE: 'CRL signature failure',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'self-signed certificate',
  INVALID_PURPOSE: 'unsuitable certificate purpose',
  SELF_SIGNED_CERT_IN_CHAIN: 'self-signed certificate in certificate chain',
  UNABLE_TO_GET_CRL: 'unable to get certificate CRL',
  UNABLE_TO_GET_ISSUER_CERT: 'unable to get issuer certificate',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'unable to get local issuer certificate',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'unable to verify the first certificate',
};

const CODE_PREFIXES = {
  'SSL routines': 'ERR_SSL_',
  'PEM routines': 'ERR_OSSL_PEM_',
  'x509 certificate routines': 'ERR_OSSL_X509_',
  'DECODER routines': 'ERR_OSSL_',
};

/** Why the peer's certificate is not trusted. */
export const verifyError = (code) => Object.assign(new Error(VERIFY_MESSAGES[code]), { code });

/** @param {string} [detail] What rustls says, which is often more exact than `reason`. */
export function libraryError(library, reason, detail) {
  const code = CODE_PREFIXES[library] + reason.toUpperCase().replaceAll(' ', '_');
  const message = `error:${library}::${reason}${detail ? ` (${detail})` : ''}`;
  return Object.assign(new Error(message), { library, reason, code });
}
