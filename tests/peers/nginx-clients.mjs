import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';

const [plain, secure] = [`http://127.0.0.1:${process.argv[2]}`, `https://127.0.0.1:${process.argv[3]}`];
const large = fs.readFileSync('large.bin');

async function get(url, options = {}) {
  const [response] = await once((url.startsWith('https') ? https : http).get(url, options), 'response');
  return Buffer.concat(await response.toArray());
}

for (const origin of [plain, secure]) {
  assert.ok(large.equals(await get(`${origin}/large.bin`)));
  assert.equal(`${await get(`${origin}/count`)}`, '2', 'the connection is kept alive');

  const response = await fetch(`${origin}/moved`);
  assert.deepEqual([response.redirected, response.headers.get('content-encoding')], [true, 'gzip']);
  assert.ok(large.equals(Buffer.from(await response.arrayBuffer())));
}

const visitor = { key: fs.readFileSync('client.key'), cert: fs.readFileSync('client.pem'), servername: 'localhost' };
for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  assert.equal(`${await get(`${secure}/tls`, { ...visitor, maxVersion })}`, `${maxVersion} localhost SUCCESS`);
}
await assert.rejects(get(`${secure}/tls`, { servername: 'other.test' }), { code: 'ERR_TLS_CERT_ALTNAME_INVALID' });
console.log('all passed');
