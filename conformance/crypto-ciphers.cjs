// Each mode gives the same bytes as Node, and a wrong key, tag, length or order of calls gives Node's error.
const crypto = require('node:crypto');
const { pipeline } = require('node:stream/promises');
const bytes = (length, fill) => Buffer.alloc(length, fill);
const attempt = (label, run) => { try { console.log(`${label}:`, run()); } catch (e) { console.log(`${label}: ${e.name} ${e.code} ${e.message}`); } };
const text = 'größe 17, and then some more text';

for (const name of ['aes-128-cbc', 'aes-192-ecb', 'aes-256-ctr', 'aes-128-cfb8', 'aes-256-ofb', 'des-ede3-cbc', 'chacha20', 'aria-128-cbc', 'AES256']) {
  const { keyLength, ivLength } = crypto.getCipherInfo(name);
  const key = crypto.createSecretKey(bytes(keyLength, 'key material')), iv = ivLength ? bytes(ivLength, 'iv') : null;
  const cipher = crypto.createCipheriv(name, key, iv), sealed = cipher.update(text, 'utf8', 'base64') + cipher.final('base64');
  // A byte at a time, so that characters are split.
  const decipher = crypto.createDecipheriv(name, key, iv);
  const pieces = [...Buffer.from(sealed, 'base64')].map((byte) => decipher.update(Buffer.of(byte), null, 'utf8'));
  console.log(name, sealed, pieces.join('') + decipher.final('utf8') === text);
}

for (const name of ['aes-256-gcm', 'aes-256-ccm', 'aes-256-ocb', 'chacha20-poly1305']) {
  const start = (create) => create(name, bytes(32, 1), bytes(12, 2), { authTagLength: 12 });
  const lengths = { plaintextLength: Buffer.byteLength(text) };
  const cipher = start(crypto.createCipheriv).setAAD('header', lengths);
  const sealed = Buffer.concat([cipher.update(text), cipher.final()]), tag = cipher.getAuthTag();
  console.log(name, sealed.toString('hex'), tag.toString('hex'));
  const open = (given, header) => {
    const decipher = start(crypto.createDecipheriv);
    if (given) decipher.setAuthTag(given);
    decipher.setAAD(header, lengths);
    return Buffer.concat([decipher.update(sealed), decipher.final()]).toString();
  };
  attempt('  right', () => open(tag, 'header'));
  attempt('  other header', () => open(tag, 'Header'));
  attempt('  other tag', () => open(bytes(12, 0), 'header'));
  attempt('  short tag', () => open(tag.subarray(0, 8), 'header'));
  attempt('  no tag', () => { try { return open(undefined, 'header'); } catch { return 'refused'; } });
}

const wrapper = (create) => create('id-aes128-wrap', bytes(16, 3), bytes(8, 0xa6));
const wrapped = wrapper(crypto.createCipheriv).update(bytes(16, 4));
console.log(wrapped.toString('hex'), wrapper(crypto.createDecipheriv).update(wrapped).toString('hex'));

const cbc = (create, key = 5) => create('aes-128-cbc', bytes(16, key), bytes(16, 6));
const block = cbc(crypto.createCipheriv).final();
attempt('wrong key', () => { const d = cbc(crypto.createDecipheriv, 7); d.update(block); return d.final(); });
attempt('cut short', () => { const d = cbc(crypto.createDecipheriv); d.update(block.subarray(1)); return d.final(); });
attempt('no padding', () => { const d = cbc(crypto.createDecipheriv).setAutoPadding(false); return d.update(block); });
attempt('update after final', () => { const c = cbc(crypto.createCipheriv); c.final(); c.update('more'); });
attempt('final twice', () => { const c = cbc(crypto.createCipheriv); c.final(); c.final(); });
attempt('tag of CBC', () => cbc(crypto.createCipheriv).getAuthTag());
attempt('empty IV', () => crypto.createCipheriv('aes-128-gcm', bytes(16, 0), ''));
attempt('no tag length', () => crypto.createCipheriv('aes-128-ccm', bytes(16, 0), bytes(12, 0)));
attempt('unknown', () => crypto.createCipheriv('aes-100-cbc', bytes(16, 0), null));
console.log(crypto.getCipherInfo('aes-128-gcm'), crypto.getCipherInfo(419), crypto.getCipherInfo('aes-128-ocb', { ivLength: 16 }));
console.log(crypto.getCiphers().includes('aes-256-gcm'), crypto.getFips(), crypto.secureHeapUsed().total);

pipeline([bytes(70000, 'a'), 'tail'], cbc(crypto.createCipheriv), cbc(crypto.createDecipheriv), async (chunks) => {
  const hash = crypto.createHash('sm3');
  for await (const chunk of chunks) hash.update(chunk);
  console.log('streamed', hash.digest('hex'), crypto.createHmac('sm3', 'key').update('a').digest('hex'));
  console.log(crypto.pbkdf2Sync('a', 'b', 2, 8, 'sm3'), crypto.hkdfSync('sm3', 'a', '', '', 8));
});
