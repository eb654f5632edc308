// What a TLSSocket tells about its connection. Most of these give `null` once it has closed.

import * as binding from 'native:tls';
import { codedError } from '../internal/errors.js';
import { validateBuffer, validateString, validateUint32 } from '../internal/validators.js';
import { toCertificateObject, toLinkedObjects, toX509 } from './certificate.js';
import { kTls } from './state.js';

export const factMethods = {
  getPeerCertificate(detailed) {
    if (!this._handle) return null;
    const found = detailed ? binding.peerChain(this._handle, true) : binding.peerCertificate(this._handle);
    if (!found) return {};
    return detailed ? toLinkedObjects(...found) : toCertificateObject(found);
  },

  getCertificate() {
    if (!this._handle) return null;
    const der = binding.ownCertificate(this._handle);
    return der ? toCertificateObject(der) : {};
  },

  getPeerX509Certificate() {
    const found = this._handle && binding.peerChain(this._handle, false);
    return found ? toX509(...found[0]) : undefined;
  },

  getX509Certificate() {
    const der = this._handle && binding.ownCertificate(this._handle);
    return der ? toX509(der) : undefined;
  },

  getCipher() {
    return this._handle ? this._handle.getCipher() : null;
  },

  getEphemeralKeyInfo() {
    return !this._handle || this[kTls].isServer ? null : this._handle.getEphemeralKeyInfo();
  },

  getProtocol() {
    return this._handle && binding.version(this._handle);
  },

  getSharedSigalgs() {
    return this._handle && binding.signatureAlgorithms(this._handle);
  },

  getFinished() {
    return this._handle && binding.finished(this._handle, false);
  },

  getPeerFinished() {
    return this._handle && binding.finished(this._handle, true);
  },

  getSession() {
    return this._handle ? this._handle.getSession() : null;
  },

  getTLSTicket() {
    return this._handle && binding.ticket(this._handle);
  },

  isSessionReused() {
    return this._handle && binding.isResumed(this._handle);
  },

  exportKeyingMaterial(length, label, context) {
    validateUint32(length, 'length', 1);
    validateString(label, 'label');
    if (context !== undefined) validateBuffer(context, 'context');
    if (!this._secureEstablished || !this._handle) {
      throw codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');
    }
    return binding.exportKeyingMaterial(this._handle, length, label, context);
  },
};
