// Damaged keys, certificates and signatures throw or are refused, and leave nothing behind that fails a later call.
const crypto = require('node:crypto');
const { readFileSync } = require('node:fs');
const read = (name) => readFileSync(`${__dirname}/fixtures/${name}`);
let seed = Number(process.argv[2] ?? 1);
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
function damaged(bytes) {
  const copy = Buffer.from(below(8) === 0 ? bytes.subarray(0, 1 + below(bytes.length - 1)) : bytes);
  copy[below(copy.length)] ^= 1 + below(255);
  return copy;
}
function exercise(key) {
  for (const use of [
    () => key.asymmetricKeyDetails, () => key.export({ format: 'jwk' }), () => crypto.sign('sha256', 'a', key), () => crypto.publicEncrypt(key, Buffer.of(1)),
    () => crypto.verify('sha256', 'a', { key, dsaEncoding: 'ieee-p1363' }, Buffer.alloc(64, 1)), () => crypto.diffieHellman({ privateKey: key, publicKey: key }),
  ]) try { use(); } catch {}
}
const rsa = crypto.createPrivateKey(read('crypto/rsa.key')), ec = crypto.createPrivateKey(read('tls/localhost.key'));
const der = (key, type, create) => [key.export({ format: 'der', type }), (bytes) => exercise(create({ key: bytes, format: 'der', type }))];
const inputs = {
  pkcs1: der(rsa, 'pkcs1', crypto.createPrivateKey),
  pkcs8: der(ec, 'pkcs8', crypto.createPrivateKey),
  spki: der(crypto.createPublicKey(ec), 'spki', crypto.createPublicKey),
  encrypted: [read('crypto/rsa-traditional-encrypted.key'), (key) => exercise(crypto.createPublicKey({ key, passphrase: 'grüne tür' }))],
  certificate: [new crypto.X509Certificate(read('crypto/names.pem')).raw, (bytes) => {
    const certificate = new crypto.X509Certificate(bytes);
    require('node:util').inspect([certificate, certificate.toLegacyObject(), certificate.checkHost('a.names.test')]);
  }],
};
const badPadding = () => { const d = crypto.createDecipheriv('aes-128-ecb', Buffer.alloc(16), null); d.update(Buffer.alloc(16)); try { d.final(); } catch (e) { return e.code; } };
for (const [name, [bytes, use]] of Object.entries(inputs)) {
  const later = new Set();
  for (let round = 0; round < 100; round++) {
    try { use(damaged(bytes)); } catch (e) { if (!(e instanceof Error)) throw e; }
    later.add(badPadding());
  }
  console.log(name, later);
}
for (const key of [rsa, ec]) {
  const signature = crypto.sign('sha256', 'a', key);
  console.log(key.asymmetricKeyType, 'forgeries:', Array.from({ length: 100 }, () => crypto.verify('sha256', 'a', key, damaged(signature))).filter(Boolean).length);
}
const request = Buffer.from(`${read('crypto/request.spkac')}`, 'base64');
console.log('spkac forgeries:', Array.from({ length: 100 }, () => crypto.Certificate.verifySpkac(damaged(request).toString('base64'))).filter(Boolean).length);
