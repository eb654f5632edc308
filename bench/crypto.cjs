// Prints the microseconds of CPU time that one operation of each kind takes, as the best of many rounds.
// Arguments pick kinds by the start of their names.
const crypto = require('node:crypto');

// Many short rounds, so that one is likely to have the machine to itself.
const ROUND_MS = 5;
const ROUNDS = 40;

const secret = crypto.randomBytes(32);
const iv = crypto.randomBytes(12);
const { publicKey, privateKey } = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 });
const publicPem = publicKey.export({ type: 'spki', format: 'pem' });
const token = crypto.randomBytes(200).toString('base64url');
const signature = crypto.sign('sha256', token, privateKey);

function sealAndOpen(size) {
  const message = crypto.randomBytes(size);
  return () => {
    const cipher = crypto.createCipheriv('aes-256-gcm', secret, iv);
    const sealed = cipher.update(message);
    cipher.final();
    const decipher = crypto.createDecipheriv('aes-256-gcm', secret, iv);
    decipher.setAuthTag(cipher.getAuthTag());
    decipher.update(sealed);
    decipher.final();
  };
}

function verifyWith(key) {
  if (!crypto.createVerify('RSA-SHA256').update(token).verify(key, signature))
    throw new Error('A right signature was refused');
}

async function main() {
  const { subtle } = crypto;
  const aesKey = await subtle.importKey('raw', secret, 'AES-GCM', false, ['encrypt']);
  const rsaKey = publicKey.toCryptoKey({ name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' }, false, ['verify']);
  const tokenBytes = Buffer.from(token);
  const operations = {
    'gcm-256B': sealAndOpen(256),
    'gcm-16KB': sealAndOpen(16 * 1024),
    'gcm-1MB': sealAndOpen(1024 * 1024),
    'gcm-web': () => subtle.encrypt({ name: 'AES-GCM', iv }, aesKey, tokenBytes),
    'rs256-sign': () => crypto.createSign('RSA-SHA256').update(token).sign(privateKey),
    'rs256-check': () => verifyWith(publicKey),
    'rs256-pem': () => verifyWith(publicPem),
    'rs256-web': () => subtle.verify('RSASSA-PKCS1-v1_5', rsaKey, signature, tokenBytes),
  };
  const wanted = process.argv.slice(2);
  for (const [name, operation] of Object.entries(operations)) {
    if (wanted.length > 0 && !wanted.some((start) => name.startsWith(start))) continue;
    let count = 1;
    while ((await microseconds(operation, count)) < ROUND_MS * 1000) count *= 2;
    let best = Infinity;
    for (let round = 0; round < ROUNDS; round++) best = Math.min(best, await microseconds(operation, count));
    console.log(name, (best / count).toFixed(2));
  }
}

async function microseconds(operation, count) {
  const start = process.cpuUsage();
  for (let done = 0; done < count; done++) {
    const result = operation();
    if (result instanceof Promise) await result;
  }
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

main();
