// Every family of Web Crypto gives Node's bytes and errors, and its keys cross to workers with their limits.
import { hash, KeyObject, createPrivateKey } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
process.removeAllListeners('warning');
const { subtle } = crypto;
const bytes = (length, fill) => new Uint8Array(length).fill(fill);
const short = (value) => hash('sha1', new Uint8Array(value)).slice(0, 12);
const attempt = (label, promise) => promise.then((value) => console.log(`${label}:`, value), (e) => console.log(`${label}: ${e.name} ${e.message}`));
const pkcs8 = (name) => createPrivateKey(readFileSync(new URL(`fixtures/${name}`, import.meta.url))).export({ format: 'der', type: 'pkcs8' });
const data = bytes(50, 9);

const iv = bytes(12, 2), additionalData = bytes(3, 3);
for (const params of [
  { name: 'AES-CBC', iv: bytes(16, 2) }, { name: 'AES-CTR', counter: bytes(16, 255), length: 8 }, { name: 'AES-GCM', iv, additionalData, tagLength: 96 },
  { name: 'AES-OCB', iv }, { name: 'ChaCha20-Poly1305', iv, additionalData },
]) {
  const key = await subtle.importKey('raw-secret', bytes(32, 1), params.name.toLowerCase(), true, ['decrypt', 'encrypt']);
  const sealed = new Uint8Array(await subtle.encrypt(params, key, data));
  console.log(params.name, short(sealed), short(await subtle.decrypt(params, key, sealed)), (await subtle.exportKey('jwk', key)).alg, key.usages);
  sealed[sealed.length - 1] ^= 1;
  await attempt('  changed', subtle.decrypt(params, key, sealed).then(short));
  if (params.counter) await attempt('  counter repeats', subtle.encrypt({ ...params, length: 1 }, key, data));
}

const [rsa, ec] = [pkcs8('crypto/rsa.key'), pkcs8('tls/localhost.key')];
const importPair = async (format, material, params, own, other) => {
  const privateKey = await subtle.importKey(format, material, params, true, own);
  return { privateKey, publicKey: await subtle.getPublicKey(privateKey, other) };
};
for (const [format, material, params] of [
  ['pkcs8', rsa, { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' }], ['pkcs8', rsa, { name: 'RSA-PSS', hash: 'SHA-384', saltLength: 48 }],
  ['pkcs8', ec, { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' }], ['raw-seed', bytes(32, 4), { name: 'ML-DSA-65' }],
]) {
  const { privateKey, publicKey } = await importPair(format, material, params, ['sign'], ['verify']);
  const jwk = await subtle.exportKey('jwk', publicKey), copy = await subtle.importKey('jwk', jwk, params, false, ['verify']);
  const signature = await subtle.sign(params, privateKey, data);
  console.log(copy.algorithm, jwk.alg, short(await subtle.exportKey('spki', publicKey)), short(await subtle.exportKey('pkcs8', privateKey)));
  console.log(' ', signature.byteLength, await subtle.verify(params, copy, signature, data), await subtle.verify(params, copy, signature, iv));
}
await attempt('other curve', subtle.importKey('pkcs8', ec, { name: 'ECDSA', namedCurve: 'P-384' }, true, ['sign']));
await attempt('other kind', subtle.importKey('pkcs8', rsa, 'Ed25519', true, ['sign']));
await attempt('not a key', subtle.importKey('spki', data, 'Ed25519', true, ['verify']));
await attempt('wrong usage', subtle.generateKey('Ed25519', true, ['encrypt']));
await attempt('text as data', subtle.digest('SHA-256', 'text'));
await attempt('no IV', subtle.encrypt('AES-GCM', await subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['encrypt']), data));

const ecdh = await importPair('pkcs8', ec, { name: 'ECDH', namedCurve: 'P-256' }, ['deriveBits', 'deriveKey'], []);
const agreement = { name: 'ECDH', public: ecdh.publicKey };
console.log(await subtle.deriveBits(agreement, ecdh.privateKey, 20));
await attempt('too many bits', subtle.deriveBits(agreement, ecdh.privateKey, 264));
await attempt('point of small order', subtle.deriveBits({ name: 'X25519', public: await subtle.importKey('raw', bytes(32, 0), 'X25519', true, []) }, (await subtle.generateKey('X25519', false, ['deriveBits'])).privateKey));

const kmac = await subtle.importKey('raw-secret', bytes(32, 5), 'KMAC256', true, ['sign']);
const wrapping = await subtle.deriveKey(agreement, ecdh.privateKey, { name: 'AES-KW', length: 256 }, false, ['wrapKey', 'unwrapKey']);
const oaep = await importPair('pkcs8', rsa, { name: 'RSA-OAEP', hash: 'SHA-256' }, ['unwrapKey'], ['wrapKey']);
for (const [name, publicKey, privateKey] of [['AES-KW', wrapping, wrapping], ['RSA-OAEP', oaep.publicKey, oaep.privateKey]]) {
  const copy = await subtle.unwrapKey('jwk', await subtle.wrapKey('jwk', kmac, publicKey, name), privateKey, name, 'KMAC256', false, ['sign']);
  console.log(name, short(await subtle.sign({ name: 'KMAC256', outputLength: 256, customization: iv }, copy, data)));
}

const kem = await importPair('raw-seed', bytes(64, 6), 'ML-KEM-768', ['decapsulateBits'], ['encapsulateBits']);
const { sharedKey, ciphertext } = await subtle.encapsulateBits('ML-KEM-768', kem.publicKey);
console.log(short(await subtle.exportKey('raw-public', kem.publicKey)), short(await subtle.decapsulateBits('ML-KEM-768', kem.privateKey, ciphertext)) === short(sharedKey));
const password = await subtle.importKey('raw-secret', data, 'Argon2id', false, ['deriveBits']);
console.log(short(await subtle.deriveBits({ name: 'Argon2id', nonce: iv, parallelism: 1, memory: 32, passes: 1 }, password, 128)), short(await subtle.digest({ name: 'cSHAKE128', outputLength: 80 }, data)));
console.log(SubtleCrypto.supports('sign', 'Ed25519'), SubtleCrypto.supports('encrypt', 'Ed25519'), SubtleCrypto.supports('deriveKey', agreement, 'HKDF'));

const pair = await subtle.generateKey('Ed25519', false, ['sign', 'verify']);
const worker = new Worker(`
  const { parentPort, workerData: { privateKey, keyObject } } = require('node:worker_threads');
  const channel = new BroadcastChannel('keys');
  channel.onmessage = async ({ data }) => {
    channel.close();
    const refusal = await crypto.subtle.exportKey('pkcs8', privateKey).catch((e) => e.message);
    parentPort.postMessage([await crypto.subtle.sign('Ed25519', privateKey, new Uint8Array(1)), refusal, keyObject, data]);
  };
  parentPort.postMessage('ready');`, { eval: true, workerData: { privateKey: pair.privateKey, keyObject: KeyObject.from(oaep.privateKey) } });
await once(worker, 'message');
const channel = new BroadcastChannel('keys');
channel.postMessage(kmac);
const [[signature, refusal, keyObject, broadcast]] = await once(worker, 'message');
channel.close();
console.log(await subtle.verify('Ed25519', pair.publicKey, signature, bytes(1, 0)), refusal, keyObject.equals(KeyObject.from(oaep.privateKey)), broadcast, short(await subtle.exportKey('raw-secret', broadcast)));
