const crypto = require('node:crypto');
const { digest, mock } = require('../support.cjs');

const rsa = () => crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });
const seed = Buffer.alloc(32, 7);

module.exports = {
  'node-forge'({ pki, md }) {
    const { privateKey, publicKey } = pki.rsa.generateKeyPair(1024);
    const signature = Buffer.from(privateKey.sign(md.sha256.create().update('a')), 'latin1');
    return crypto.verify('sha256', Buffer.from('a'), pki.publicKeyToPem(publicKey), signature);
  },
  'crypto-js': ({ AES, enc, HmacSHA256 }) => [AES.decrypt(`${AES.encrypt('é', 'word')}`, 'word').toString(enc.Utf8), `${HmacSHA256('a', 'b')}`],
  elliptic: ({ ec }) => ec('secp256k1').keyFromPrivate(seed).sign(seed).toDER('hex'),
  '@noble/curves/ed25519.js': ({ ed25519 }) => [digest(ed25519.sign(seed, seed)), ed25519.verify(ed25519.sign(seed, seed), seed, ed25519.getPublicKey(seed))],
  sshpk({ parsePrivateKey, parseKey }) {
    const key = parsePrivateKey(rsa().privateKey.export({ type: 'pkcs1', format: 'pem' }));
    const signature = key.createSign('sha256').update('a').sign();
    return [key.size, parseKey(key.toPublic().toString('ssh')).createVerify('sha256').update('a').verify(signature)];
  },
  async 'jose-v4'(jose) {
    const { privateKey, publicKey } = await jose.generateKeyPair('ES256');
    const token = await new jose.SignJWT({ a: 1 }).setProtectedHeader({ alg: 'ES256' }).sign(privateKey);
    const sealed = await new jose.EncryptJWT({ b: 2 }).setProtectedHeader({ alg: 'ECDH-ES+A128KW', enc: 'A128GCM' }).encrypt(publicKey);
    return [(await jose.jwtVerify(token, publicKey)).payload, (await jose.jwtDecrypt(sealed, privateKey)).payload];
  },
  async 'jwks-rsa'(client) {
    const { publicKey } = rsa();
    const { origin } = await mock({ keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'k', alg: 'RS256' }] });
    return crypto.createPublicKey((await client({ jwksUri: origin }).getSigningKey('k')).getPublicKey()).equals(publicKey);
  },
  async openpgp(pgp) {
    const { privateKey, publicKey } = await pgp.generateKey({ userIDs: [{ name: 'Test' }], format: 'object' });
    const armoredMessage = await pgp.encrypt({ message: await pgp.createMessage({ text: 'é' }), encryptionKeys: publicKey, signingKeys: privateKey });
    return (await pgp.decrypt({ message: await pgp.readMessage({ armoredMessage }), decryptionKeys: privateKey, verificationKeys: publicKey, expectSigned: true })).data;
  },
  argon2: ({ hash }) => hash('word', { salt: seed, memoryCost: 1024 }),
  selfsigned: async ({ generate }) => new crypto.X509Certificate((await generate([{ name: 'commonName', value: 'a.test' }], { keySize: 1024 })).cert).subject,
  async ethers({ Wallet, verifyMessage, parseEther }) {
    const wallet = new Wallet(seed.toString('hex'));
    return [verifyMessage('é', await wallet.signMessage('é')), wallet.address, parseEther('1.5')];
  },
};
