// Keys move between PEM, DER, JWK and raw bytes, encrypted or not, and sign, encrypt and agree as on Node.
const crypto = require('node:crypto');
const { readFileSync } = require('node:fs');
const { promisify } = require('node:util');
const read = (name) => readFileSync(`${__dirname}/fixtures/${name}`, 'utf8');
const attempt = (label, run) => { try { console.log(`${label}:`, run()); } catch (e) { console.log(`${label}: ${e.name} ${e.code}`); } };
const short = (value) => crypto.hash('sha1', typeof value === 'string' || ArrayBuffer.isView(value) ? value : JSON.stringify(value)).slice(0, 12);
const seeded = (asymmetricKeyType, length, format = 'raw-private') => crypto.createPrivateKey({ key: Buffer.alloc(length, 7), format, asymmetricKeyType });

const pem = read('crypto/rsa.key'), rsa = crypto.createPrivateKey(pem), ec = crypto.createPrivateKey(read('tls/localhost.key'));
const ed = seeded('ed25519', 32), x = seeded('x25519', 32), lattice = seeded('ml-dsa-44', 32, 'raw-seed');

for (const key of [rsa, ec, ed, x, seeded('ed448', 57), lattice]) {
  const publicKey = crypto.createPublicKey(key);
  console.log(key.asymmetricKeyType, key.asymmetricKeyDetails);
  for (const [own, create, types] of [[key, crypto.createPrivateKey, ['pkcs8', 'pkcs1', 'sec1']], [publicKey, crypto.createPublicKey, ['spki', 'pkcs1']]]) {
    const forms = [...types.flatMap((type) => [{ format: 'pem', type }, { format: 'der', type }]), { format: 'jwk' }];
    console.log(' ', forms.map((form) => {
      try { return create({ ...form, key: own.export(form) }).equals(own) && short(own.export(form)); } catch { return '-'; }
    }).join(' '));
  }
}
console.log(crypto.createPublicKey(ec).export({ format: 'raw-public', type: 'compressed' }).toString('hex'));
attempt('as an editor saves it', () => crypto.createPrivateKey(`\ufeff${pem.replaceAll('\n', '\r\n')}`).equals(rsa));

for (const key of [read('crypto/rsa-encrypted.key'), read('crypto/rsa-traditional-encrypted.key')]) {
  for (const passphrase of ['grüne tür', 'blaue tür', undefined]) attempt(`passphrase ${passphrase}`, () => crypto.createPrivateKey({ key, passphrase }).equals(rsa));
}
for (const form of [{ format: 'der', type: 'pkcs8', passphrase: 'a' }, { format: 'pem', type: 'sec1', passphrase: '' }]) {
  const key = ec.export({ ...form, cipher: 'aes-256-cbc' });
  attempt('encrypted', () => crypto.createPrivateKey({ ...form, key }).equals(ec));
  attempt('  without its passphrase', () => crypto.createPrivateKey({ ...form, key, passphrase: undefined }));
}
attempt('not a key', () => crypto.createPublicKey('hello'));
attempt('off the curve', () => crypto.createPublicKey({ format: 'jwk', key: { ...ec.export({ format: 'jwk' }), y: 'AQ' } }));
attempt('sign with a public key', () => crypto.sign('sha256', 'a', crypto.createPublicKey(rsa)));
attempt('HMAC with a public key', () => crypto.createHmac('sha256', crypto.createPublicKey(rsa)));

const { RSA_PKCS1_PSS_PADDING, RSA_PKCS1_PADDING } = crypto.constants;
console.log(short(crypto.sign('sha256', 'message', rsa)), short(crypto.createSign('RSA-SHA256').update('mess').update('age').sign(pem)), short(crypto.sign(null, 'message', ed)));
for (const [hash, key, options] of [
  ['sha384', rsa, {}], ['sha256', rsa, { padding: RSA_PKCS1_PSS_PADDING, saltLength: 32 }], ['sha256', ec, { dsaEncoding: 'ieee-p1363' }],
  [null, ed, {}], [null, lattice, { context: Buffer.from('invoice') }],
]) {
  const signature = crypto.sign(hash, 'message', { key, ...options });
  const verify = (data, given, extra = options) => crypto.verify(hash, data, { key: crypto.createPublicKey(key), ...extra }, given);
  console.log(key.asymmetricKeyType, signature.length, verify('message', signature), verify('Message', signature), verify('message', signature.subarray(1)), verify('message', Buffer.alloc(0)), verify('message', signature, {}));
}
const stream = crypto.createVerify('sha256');
stream.end('message');
console.log(stream instanceof require('node:stream').Writable, stream.verify(ec, crypto.sign('sha256', 'message', ec).toString('hex'), 'hex'));

const oaep = { key: rsa, oaepHash: 'sha256', oaepLabel: Buffer.from('label') }, sealed = crypto.publicEncrypt(oaep, Buffer.from('secret'));
attempt('OAEP', () => `${crypto.privateDecrypt(oaep, sealed)}`);
attempt('other label', () => crypto.privateDecrypt({ ...oaep, oaepLabel: undefined }, sealed));
attempt('too long', () => crypto.publicEncrypt(rsa, Buffer.alloc(256)));
attempt('bad PKCS#1 padding gives noise', () => short(crypto.privateDecrypt({ key: rsa, padding: RSA_PKCS1_PADDING }, Buffer.alloc(256, 1))));
attempt('private, then public', () => `${crypto.publicDecrypt(pem, crypto.privateEncrypt(pem, Buffer.from('signed')))}`);

const [alice, bob] = [1, 2].map((fill) => crypto.createECDH('secp384r1').setPrivateKey(Buffer.alloc(48, fill)));
console.log(short(alice.computeSecret(bob.getPublicKey(null, 'compressed'))), short(bob.computeSecret(alice.getPublicKey('hex'), 'hex')));
attempt('bad point', () => alice.computeSecret(Buffer.alloc(97, 4)));
const field = crypto.createDiffieHellman(crypto.getDiffieHellman('modp14').getPrime()).setPrivateKey(Buffer.alloc(32, 3));
console.log(short(field.generateKeys()), short(field.computeSecret(field.getPublicKey())), field.verifyError);
attempt('peer of 1', () => field.computeSecret(Buffer.of(1)));
attempt('mixed kinds', () => crypto.diffieHellman({ privateKey: x, publicKey: ec }));

const argon = { message: 'password', nonce: 'somesalt', parallelism: 2, tagLength: 16, memory: 64, passes: 2 };
console.log(crypto.argon2Sync('argon2id', argon).toString('hex'), crypto.checkPrimeSync(2n ** 127n - 1n), crypto.checkPrimeSync(561n));

(async () => {
  console.log(short(await promisify(crypto.sign)('sha256', 'message', rsa)), short(await promisify(crypto.diffieHellman)({ privateKey: x, publicKey: x })));
  console.log((await promisify(crypto.generatePrime)(64, { bigint: true, add: 12n, rem: 11n })) % 12n);
  for (const [type, options] of [['rsa-pss', { modulusLength: 1024, hashAlgorithm: 'sha384' }], ['ec', { namedCurve: 'P-521' }], ['dh', { group: 'modp14' }]]) {
    const { publicKey, privateKey } = await promisify(crypto.generateKeyPair)(type, options);
    console.log(publicKey.type, privateKey.asymmetricKeyType, privateKey.asymmetricKeyDetails);
  }
  const kem = crypto.generateKeyPairSync('ml-kem-768'), { sharedKey, ciphertext } = await promisify(crypto.encapsulate)(kem.publicKey);
  console.log(ciphertext.length, crypto.decapsulate(kem.privateKey, ciphertext).equals(sharedKey));
})();
