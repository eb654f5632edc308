import { notImplemented } from '../internal/errors.js';
import { createSecureContext, SecureContext } from '../tls/context.js';

export default {
  SecureContext,
  createSecureContext,
  translatePeerCertificate() {
    throw notImplemented('translatePeerCertificate');
  },
};
