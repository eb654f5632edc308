// What X509Certificate shows and checks. A name with a comma in it is quoted, so that it cannot pass for two.
const { Certificate, X509Certificate, createPrivateKey } = require('node:crypto');
const { readFileSync } = require('node:fs');
const read = (name) => readFileSync(`${__dirname}/fixtures/${name}`);
const [names, leaf, authority] = ['crypto/names.pem', 'tls/localhost.pem', 'tls/authority.pem'].map((name) => new X509Certificate(read(name)));
console.log(names, names.ca, names.toLegacyObject(), leaf.toLegacyObject());
for (const host of ['a.names.test', 'a.b.names.test', 'evil.test', 'names.test']) console.log(host, names.checkHost(host), names.checkHost(host, { wildcards: false, subject: 'always' }));
console.log(names.checkIP('2001:db8::1'), names.checkIP('192.0.2.2'), names.checkEmail('ada@names.test'));
console.log(leaf.checkIssued(authority), leaf.checkIssued(names), leaf.verify(authority.publicKey), leaf.verify(names.publicKey));
console.log(leaf.checkPrivateKey(createPrivateKey(read('tls/localhost.key'))), leaf.checkPrivateKey(createPrivateKey(read('crypto/rsa.key'))));
console.log(new X509Certificate(leaf.raw).toString() === leaf.toJSON(), structuredClone(leaf).fingerprint256 === leaf.fingerprint256);
for (const run of [() => new X509Certificate(leaf.raw.subarray(1)), () => names.checkHost('a\0b'), () => names.checkIP('nowhere')]) {
  try { run(); } catch (e) { console.log(e.name, e.code, e.message); }
}
const request = read('crypto/request.spkac');
console.log(Certificate.verifySpkac(request), `${Certificate.exportChallenge(request)}`, `${Certificate.exportPublicKey(request)}`, Certificate.verifySpkac('AAAA'));
