import assert from 'node:assert/strict';
import { once } from 'node:events';
import tls from 'node:tls';
import { dial, greet, identity, pem, serve } from './support.mjs';

const ca = pem('root');
const report = (peer) => {
  const facts = [peer.servername, peer.alpnProtocol, peer.getProtocol(), peer.getCertificate().subject.CN];
  peer.on('error', () => {}).end(facts.join(' '));
};

const server = await serve({ ...identity('server'), ALPNProtocols: ['h2', 'http/1.1'] }, report);
server.addContext('oth*.test', identity('other'));
assert.equal(await greet(server, { ca }), 'localhost false TLSv1.3 server');
assert.equal(await greet(server, { ca, servername: 'other.test' }), 'other.test false TLSv1.3 other');
assert.equal(await greet(server, { ca, ALPNProtocols: ['http/1.1', 'h2'] }), 'localhost h2 TLSv1.3 server');
assert.equal(await greet(server, { ca, maxVersion: 'TLSv1.2' }), 'localhost false TLSv1.2 server');
assert.match(await greet(server, { ca, ALPNProtocols: ['smtp'] }), /^write EPROTO .*no application protocol/);

const SNICallback = (name, done) =>
  setImmediate(done, name === 'other.test' ? null : new Error('unknown'), tls.createSecureContext(identity('other')));
const choosing = await serve({ SNICallback, ALPNCallback: ({ protocols }) => protocols[1] }, report);
const servername = 'other.test';
assert.equal(await greet(choosing, { ca, servername, ALPNProtocols: ['a', 'b'] }), 'other.test b TLSv1.3 other');
assert.match(await greet(choosing, { ca, servername, ALPNProtocols: ['a'] }), /no application protocol/);
assert.equal(await greet(choosing, { ca }), 'ECONNRESET');

const modern = await serve({ ...identity('server'), minVersion: 'TLSv1.3' });
assert.match(await greet(modern, { ca, maxVersion: 'TLSv1.2' }), /alert protocol version/);

const ciphers = 'ECDHE-ECDSA-CHACHA20-POLY1305';
const client = dial(server, { ca, ciphers, maxVersion: 'TLSv1.2' });
const secret = (socket) => socket.exportKeyingMaterial(16, 'label');
const [[peer]] = await Promise.all([once(server, 'secureConnection'), once(client, 'secureConnect')]);
assert.equal(client.getCipher().name, ciphers);
assert.deepEqual(secret(client), secret(peer));
client.destroy();
