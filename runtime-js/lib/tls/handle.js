// What Node's handle of TLS has, and packages use or replace. Here a socket's one handle serves for both layers.

import { StreamHandle } from 'native:net';
import * as binding from 'native:tls';
import { kOwner } from '../internal/owner.js';
import { peerFault } from './errors.js';
import { finishHandshake } from './handshake.js';

Object.assign(StreamHandle.prototype, {
  verifyError() {
    return peerFault(this);
  },

  getALPNNegotiatedProtocol() {
    return binding.protocol(this) ?? false;
  },

  getCipher() {
    const suite = binding.cipher(this);
    return suite && { name: suite[0], standardName: suite[1], version: suite[2] };
  },

  getEphemeralKeyInfo() {
    const [type, name, size] = binding.ephemeralKey(this) ?? [];
    return { type, name, size };
  },

  getSession() {
    return binding.session(this);
  },

  onhandshakedone() {
    finishHandshake(this[kOwner]);
  },

  onnewsession(id, state) {
    this.ontls('session', id, state);
  },
});

// Packages that set options on the descriptor look for it on the handle underneath.
Object.defineProperty(StreamHandle.prototype, '_parent', {
  configurable: true,
  get() {
    return this.ontls && { fd: this.fd, close: (callback) => this.close(callback) };
  },
});
