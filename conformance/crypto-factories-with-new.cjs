// The `create…` functions also work with `new`, which is how OpenPGP.js makes its ciphers.
const crypto = require('node:crypto');
const bytes = Buffer.alloc(16, 7);
const { privateKey } = crypto.generateKeyPairSync('ed25519');
const calls = {
  createHash: ['sha256'],
  createHmac: ['sha256', bytes],
  createCipheriv: ['aes-128-cfb', bytes, bytes],
  createDecipheriv: ['aes-128-cfb', bytes, bytes],
  createSign: ['sha256'],
  createVerify: ['sha256'],
  createECDH: ['prime256v1'],
  createDiffieHellman: [crypto.getDiffieHellman('modp14').getPrime()],
  createDiffieHellmanGroup: ['modp14'],
  getDiffieHellman: ['modp14'],
  createSecretKey: [bytes],
  createPrivateKey: [privateKey.export({ type: 'pkcs8', format: 'pem' })],
  createPublicKey: [privateKey],
};
for (const [name, args] of Object.entries(calls)) console.log(name, new crypto[name](...args).constructor.name);
console.log(new crypto.createCipheriv(...calls.createCipheriv).update('longboat', 'utf8', 'hex'));
