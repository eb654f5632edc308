// HMAC, HKDF, PBKDF2, scrypt and the hashes give the values that RFC 4231, 5869, 6070, 7914 and FIPS 202 publish.
const crypto = require('node:crypto');
const repeat = (byte, count) => Buffer.alloc(count, byte);
const counting = (first, count) => Buffer.from(Array.from({ length: count }, (_, index) => first + index));
function check(label, actual, published) {
  const text = Buffer.from(actual).toString('hex');
  console.log(`${label}: ${text.startsWith(published) ? 'as published' : 'WRONG'} ${text}`);
}
const hmac = (hash, key, data) => crypto.createHmac(hash, key).update(data).digest();
check('RFC 4231 case 1, SHA-256', hmac('sha256', repeat(0x0b, 20), 'Hi There'), 'b0344c61d8db3853');
check('RFC 4231 case 2, SHA-512', hmac('sha512', 'Jefe', 'what do ya want for nothing?'), '164b7a7bfcf819e2');
check('RFC 4231 case 3, SHA-384', hmac('sha384', repeat(0xaa, 20), repeat(0xdd, 50)), '88062608d3e6ad8a');
check('RFC 4231 case 6, SHA-224', hmac('sha224', repeat(0xaa, 131), 'Test Using Larger Than Block-Size Key - Hash Key First'), '95e9a0db962095ad');
check('RFC 5869 case 1', crypto.hkdfSync('sha256', repeat(0x0b, 22), counting(0, 13), counting(0xf0, 10), 42), '3cb25f25faacd57a');
check('RFC 5869 case 3', crypto.hkdfSync('sha256', repeat(0x0b, 22), '', '', 42), '8da4e775a563c18f');
check('RFC 6070, 2 rounds', crypto.pbkdf2Sync('password', 'salt', 2, 20, 'sha1'), 'ea6c014dc72d6f8c');
check('RFC 6070, 4096 rounds', crypto.pbkdf2Sync('pass\0word', 'sa\0lt', 4096, 16, 'sha1'), '56fa6aa75548099d');
check('RFC 7914, empty', crypto.scryptSync('', '', 64, { N: 16, r: 1, p: 1 }), '77d6576238657b20');
check('RFC 7914, NaCl', crypto.scryptSync('password', 'NaCl', 64, { N: 1024, r: 8, p: 16 }), 'fdbabe1c9d347200');
check('FIPS 202, SHA3-256', crypto.hash('sha3-256', '', 'buffer'), 'a7ffc6f8bf1ed766');
check('FIPS 202, SHAKE128', crypto.createHash('shake128', { outputLength: 40 }).digest(), '7f9c2ba4e88f827d');
for (const name of ['md5', 'ripemd160', 'sha512-224', 'sha512-256', 'sha3-512', 'blake2b512', 'BLAKE2s256']) {
  console.log(name, crypto.hash(name, 'é', 'base64url'), hmac(name, 'key', 'é').toString('base64url'));
}
