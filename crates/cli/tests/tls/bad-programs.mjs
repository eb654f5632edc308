// Node accepts null bytes in some of these, and words some errors otherwise.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import tls from 'node:tls';
import { dial, greet, identity, pem, serve } from './support.mjs';

const ca = pem('root');
for (const name of ['ciphers', 'sigalgs', 'ecdhCurve']) {
  assert.throws(() => tls.createSecureContext({ [name]: 'a\0b' }), { code: 'ERR_INVALID_ARG_VALUE' });
}
assert.throws(() => tls.createSecureContext({ pfx: 'a', passphrase: 'a\0b' }), { code: 'ERR_INVALID_ARG_VALUE' });
assert.throws(() => new tls.TLSSocket(undefined, { servername: 'a\0b' }), { code: 'ERR_INVALID_ARG_VALUE' });
const claimsEncryption = ca.replace('\n', `\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${'0'.repeat(32)}\n\n`);
assert.throws(() => tls.createSecureContext({ cert: claimsEncryption }), { code: /^ERR_OSSL_/ });

const fail = () => {
  throw Object.assign(new Error('thrown'), { code: 'THROWN' });
};
const psk = Buffer.alloc(32, 1);
const shared = { ciphers: 'PSK+HIGH:TLS_AES_128_GCM_SHA256' };
const knowsKey = { ...shared, pskCallback: () => ({ psk, identity: 'me' }) };
const meddle = (socket) => {
  socket.write('early');
  socket.getPeerCertificate(true);
  socket.destroy();
  return psk;
};
for (const [options, clientOptions, expected] of [
  [{ SNICallback: fail }, {}, 'THROWN'],
  [{ SNICallback: (_, reply) => reply(null, {}) }, {}, 'Invalid SNI context'],
  [{ SNICallback: (_, reply) => [reply(), reply()] }, {}, 'ERR_MULTIPLE_CALLBACK'],
  [{ SNICallback() {}, handshakeTimeout: 50 }, {}, 'ERR_TLS_HANDSHAKE_TIMEOUT'],
  [{ ALPNCallback: fail }, { ALPNProtocols: ['a'] }, 'THROWN'],
  [{ ALPNCallback: () => 'b' }, { ALPNProtocols: ['a'] }, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT'],
  [{ ...shared, pskCallback: fail }, knowsKey, 'THROWN'],
  [{ ...shared, pskCallback: () => 'text' }, knowsKey, 'ERR_INVALID_ARG_TYPE'],
  [{ ...shared, pskCallback: () => Buffer.alloc(1000) }, knowsKey, 'ERR_INVALID_ARG_VALUE'],
  [{ ...shared, pskCallback: meddle }, knowsKey, 'ECONNRESET'],
]) {
  const server = await serve({ ...identity('server'), ...options });
  const [[error], reply] = await Promise.all([once(server, 'tlsClientError'), greet(server, { ca, ...clientOptions })]);
  assert.equal(error.code ?? error.message, expected);
  assert.notEqual(reply, 'hello');
}

const undecided = await serve({ SNICallback: () => leaving.destroy() });
const leaving = dial(undecided, { ca });
assert.equal((await once(undecided, 'tlsClientError'))[0].code, 'ECONNRESET', 'a waiting server sees its client leave');

const asking = await serve({ ...identity('self'), ca, requestCert: true }, assert.fail);
const [[error]] = await Promise.all([once(asking, 'tlsClientError'), greet(asking, { ca, ...identity('client') })]);
assert.equal(error.code, 'ECONNRESET', "a server that is not trusted never gets the client's certificate");
