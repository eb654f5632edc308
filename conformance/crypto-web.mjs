// Web Crypto digests, signs with HMAC, derives keys, and holds each key to its usages.
const { subtle } = crypto;
const bytes = (text) => new TextEncoder().encode(text);
const hex = (buffer) => Buffer.from(buffer).toString('hex');
const refusal = (promise) => promise.then(() => 'accepted', (e) => e.name);
console.log(hex(await subtle.digest('sha-256', bytes('abc'))));
const hmac = { name: 'HMAC', hash: 'SHA-256' };
const key = await subtle.importKey('raw', bytes('Jefe'), hmac, true, ['sign', 'verify']);
const signature = await subtle.sign('HMAC', key, bytes('what do ya want for nothing?'));
console.log(hex(signature), key.algorithm.length, key.usages);
console.log(await subtle.verify('HMAC', key, signature, bytes('what do ya want for nothing?')), await subtle.verify('HMAC', key, signature, bytes('else')));
const jwk = await subtle.exportKey('jwk', key);
console.log(jwk.alg, jwk.k, hex(await subtle.exportKey('raw', await subtle.importKey('jwk', jwk, hmac, true, ['sign']))));
const password = await subtle.importKey('raw', bytes('password'), 'PBKDF2', false, ['deriveBits', 'deriveKey']);
const pbkdf2 = { name: 'PBKDF2', hash: 'SHA-1', salt: bytes('salt'), iterations: 2 };
console.log(hex(await subtle.deriveBits(pbkdf2, password, 160)));
const derived = await subtle.deriveKey(pbkdf2, password, { name: 'AES-GCM', length: 128 }, true, ['encrypt']);
console.log(derived.algorithm, hex(await subtle.exportKey('raw', derived)));
console.log((await subtle.generateKey({ name: 'HMAC', hash: 'SHA-512' }, false, ['sign'])).algorithm.length);
console.log(await refusal(subtle.digest('MD5', bytes(''))), await refusal(subtle.sign('HMAC', password, bytes(''))));
console.log(await refusal(subtle.deriveBits(pbkdf2, password, 7)), await refusal(subtle.importKey('raw', bytes('k'), hmac, true, ['encrypt'])));
for (const array of [new Float32Array(1), new Uint8Array(65537)]) {
  try { crypto.getRandomValues(array); } catch (e) { console.log(e.name); }
}
