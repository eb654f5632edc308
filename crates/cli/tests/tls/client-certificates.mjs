import assert from 'node:assert/strict';
import { greet, identity, pem, serve } from './support.mjs';

const ca = pem('root');
const report = (peer) => {
  const name = peer.getPeerCertificate().subject?.CN;
  peer.on('error', () => {}).end(`${name} ${peer.authorized} ${peer.authorizationError}`);
};

for (const maxVersion of ['TLSv1.3', 'TLSv1.2']) {
  const options = { ...identity('server'), ca, requestCert: true, maxVersion };
  const strict = await serve(options, report);
  assert.equal(await greet(strict, { ca, ...identity('client') }), 'client true null');
  assert.match(await greet(strict, { ca, ...identity('self') }), /^(closed|ECONNRESET|EPIPE)$/);
  assert.match(await greet(strict, { ca }), /alert.(certificate.required|handshake.failure)/i);

  const lenient = await serve({ ...options, rejectUnauthorized: false }, report);
  assert.equal(await greet(lenient, { ca }), 'undefined false UNABLE_TO_GET_ISSUER_CERT');
  assert.equal(await greet(lenient, { ca, ...identity('expired') }), 'expired false CERT_HAS_EXPIRED');
  assert.equal(await greet(lenient, { ca, ...identity('self') }), 'self false DEPTH_ZERO_SELF_SIGNED_CERT');
}
