import assert from 'node:assert/strict';
import { once } from 'node:events';
import tls from 'node:tls';
import { dial, greet, identity, pem, serve } from './support.mjs';

const ca = pem('root');
const crl = pem('revocations');
for (const [presented, options, expected] of [
  [['server'], { ca }, 'hello'],
  [['server'], { ca: `\ufeff${ca.replaceAll('\n', '\r\n')}` }, 'hello'],
  [['server'], { ca: [pem('self'), Buffer.from(ca)] }, 'hello'],
  [['server'], {}, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'],
  [['server'], { rejectUnauthorized: undefined }, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'],
  [['server'], { rejectUnauthorized: false }, 'hello'],
  [['server', 'root'], {}, 'SELF_SIGNED_CERT_IN_CHAIN'],
  [['server'], { ca, servername: 'other.test' }, 'ERR_TLS_CERT_ALTNAME_INVALID'],
  [['server'], { ca, servername: undefined }, 'ERR_TLS_CERT_ALTNAME_INVALID'],
  [['server'], { ca, servername: 'other.test', checkServerIdentity() {} }, 'hello'],
  [['self'], {}, 'DEPTH_ZERO_SELF_SIGNED_CERT'],
  [['self'], { ca: pem('self') }, 'hello'],
  [['deep', 'middle'], { ca }, 'hello'],
  [['deep'], { ca: pem('root', 'middle') }, 'hello'],
  [['deep'], { ca }, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'],
  [['deep', 'middle'], {}, 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY'],
  [['deep'], { ca: pem('middle') }, 'UNABLE_TO_GET_ISSUER_CERT'],
  [['deep'], { ca: pem('middle'), allowPartialTrustChain: true }, 'hello'],
  [['expired'], { ca }, 'CERT_HAS_EXPIRED'],
  [['early'], { ca }, 'CERT_NOT_YET_VALID'],
  [['forged'], { ca }, 'CERT_SIGNATURE_FAILURE'],
  [['client'], { ca }, 'INVALID_PURPOSE'],
  [['server'], { ca, crl }, 'hello'],
  [['revoked'], { ca, crl }, 'CERT_REVOKED'],
]) {
  let received = '';
  const server = await serve(identity(...presented), (peer) => {
    peer.on('error', () => {}).on('data', (chunk) => peer.write((received += chunk)));
  });
  const label = `${presented} with ${Object.keys(options)}`;
  assert.equal(await greet(server, options), expected, label);
  assert.equal(received, expected === 'hello' ? 'hello' : '', `nothing reaches an unverified server: ${label}`);
}

const changing = Buffer.from(ca + ' '.repeat(100));
const fixed = await serve(identity('server'));
assert.equal(await greet(fixed, { ca: changing }), 'hello');
changing.fill(' ');
assert.equal(await greet(fixed, { ca: changing }), 'UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'a buffer is read each time');

const completed = await serve({ ...identity('deep'), ca: pem('middle') });
assert.equal(await greet(completed, { ca }), 'hello', 'a server finds its issuers among its authorities');

const overreaching = await serve(identity('signed-by-leaf', 'server'));
assert.notEqual(await greet(overreaching, { ca }), 'hello');
assert.notEqual(await greet(overreaching, { ca: pem('server', 'root') }), 'hello');

const client = dial(await serve(identity('deep', 'middle')), { ca });
await once(client, 'secureConnect');
const certificate = client.getPeerCertificate(true);
const root = certificate.issuerCertificate.issuerCertificate;
assert.equal(client.authorized, true);
assert.equal(certificate.subjectaltname, 'DNS:localhost, DNS:deep.test');
assert.deepEqual([certificate.subject.CN, certificate.issuer.CN, root.subject.CN], ['deep', 'middle', 'root']);
assert.deepEqual([certificate.valid_from, certificate.ca], ['Jan  1 00:00:00 1975 GMT', false]);
assert.equal(root.issuerCertificate, root);
assert.ok(pem('deep').replace(/\s/g, '').includes(certificate.raw.toString('base64')));
client.destroy();

const refusalOf = (options) => () => tls.createSecureContext(options);
assert.throws(refusalOf({ ...identity('server'), cert: pem('other') }), { code: 'ERR_OSSL_X509_KEY_VALUES_MISMATCH' });
assert.throws(refusalOf({ cert: 'nonsense' }), { code: 'ERR_OSSL_PEM_NO_START_LINE' });
assert.throws(refusalOf({ key: 'nonsense' }), { code: 'ERR_OSSL_UNSUPPORTED' });
assert.throws(refusalOf({ ciphers: 'nonsense' }), { code: 'ERR_SSL_NO_CIPHER_MATCH' });
assert.throws(refusalOf({ ca, crl: 'nonsense' }), { code: 'ERR_CRYPTO_OPERATION_FAILED' });
