// The system's store holds only `root` here. Node leaves that store out by default, so this fails on it.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { identity, serve } from './support.mjs';

const { port } = (await serve(identity('server'), (peer) => peer.on('error', () => {}).end())).address();
const script = `
  const hasBundled = tls.getCACertificates().includes(tls.rootCertificates[0]);
  const socket = tls.connect({ port: ${port}, host: '127.0.0.1', servername: 'localhost', rejectUnauthorized: false });
  socket.resume().on('secureConnect', () => console.log(hasBundled, socket.authorized));`;
const run = (flags, env) =>
  promisify(execFile)(process.execPath, [...flags, '-e', script], { env: { ...process.env, ...env } });

for (const [flags, env, bundledAndSystem] of [
  [[], {}, 'true true'],
  [[], { SSL_CERT_FILE: '/dev/null' }, 'true false'],
  [['--use-bundled-ca'], {}, 'true false'],
  [['--use-openssl-ca'], {}, 'false true'],
  [['--no-use-system-ca'], {}, 'true false'],
  [[], { NODE_USE_SYSTEM_CA: '0' }, 'true false'],
  [['--use-system-ca'], { NODE_USE_SYSTEM_CA: '0' }, 'true true'],
  [['--use-bundled-ca'], { NODE_EXTRA_CA_CERTS: 'root.pem' }, 'true true'],
]) {
  assert.deepEqual(await run(flags, env), { stdout: `${bundledAndSystem}\n`, stderr: '' }, JSON.stringify([flags, env]));
}

fs.writeFileSync('broken.pem', '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n');
for (const NODE_EXTRA_CA_CERTS of ['broken.pem', 'missing.pem']) {
  assert.match((await run([], { NODE_EXTRA_CA_CERTS })).stderr, /^Warning: Ignoring extra certs from .*\n$/);
}
await assert.rejects(run(['--use-bundled-ca', '--use-openssl-ca']), { code: 9 });

const { stderr } = await run(['--trace-tls', '--tls-keylog=secrets']);
assert.match(stderr, /ClientHello/);
assert.match(fs.readFileSync('secrets', 'utf8'), /^CLIENT_TRAFFIC_SECRET_0 [\da-f]+ [\da-f]+$/m);
assert.equal(fs.statSync('secrets').mode & 0o077, 0);
