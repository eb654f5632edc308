// A hash can be copied and used as a stream, a secret key can be exported, and wrong use has Node's codes.
const crypto = require('node:crypto');
const attempt = (label, action) => {
  try { console.log(`${label}: ${action()}`); } catch (e) { console.log(`${label}: ${e.name} ${e.code} ${e.message}`); }
};
const base = crypto.createHash('sha1').update('6c6f6e67', 'hex');
console.log(base.copy().update('boat').digest('hex'), base.digest('base64'));
const key = crypto.createSecretKey('tide table', 'utf8');
console.log(key.type, key.symmetricKeySize, key.export({ format: 'jwk' }), key.equals(crypto.createSecretKey(key.export())));
attempt('unknown hash', () => crypto.createHash('made-up'));
attempt('unknown HMAC', () => crypto.createHmac('made-up', key));
attempt('copy after digest', () => base.copy());
attempt('scrypt over maxmem', () => crypto.scryptSync('a', 'b', 8, { N: 2 ** 20 }));
attempt('HKDF too long', () => crypto.hkdfSync('sha1', key, '', '', 5101));
attempt('fill past the end', () => crypto.randomFillSync(new Uint16Array(4), 2, 3));
attempt('empty range', () => crypto.randomInt(3, 3));
attempt('only choice', () => crypto.randomInt(-4, -3));
attempt('UUID', () => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()));
const { Readable, Transform } = require('node:stream');
const mac = crypto.createHmac('sha256', key);
console.log(mac instanceof Transform, mac instanceof crypto.Hmac);
Readable.from(['long', 'boat']).pipe(mac).setEncoding('hex').on('data', console.log);
