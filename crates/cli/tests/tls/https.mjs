import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { identity, listening, readAll } from './support.mjs';

let handshakes = 0;
const server = await listening(
  https.createServer(identity('server'), (request, response) => {
    response.setHeader('Server-Name', request.socket.servername);
    if (request.method === 'POST') request.pipe(response);
    else response.end(request.url === '/large' ? Buffer.alloc(4 << 20) : 'secret');
  }),
);
server.on('secureConnection', () => handshakes++);
const { port } = server.address();
const origin = `https://localhost:${port}`;

async function get(path, options) {
  const [response] = await once(https.get(origin + path, options), 'response');
  assert.equal(response.headers['server-name'], 'localhost');
  return readAll(response);
}

assert.equal(`${await get('/')}`, 'secret');
assert.equal((await get('/large')).length, 4 << 20);
assert.equal(handshakes, 1, 'the connection is kept');
await assert.rejects(get('/', { headers: { host: 'other.test' } }), { code: 'ERR_TLS_CERT_ALTNAME_INVALID' });

const upload = 'é'.repeat(200_000);
assert.equal(await (await fetch(origin, { method: 'POST', body: upload })).text(), upload);
const untrusted = await listening(https.createServer(identity('self')));
await assert.rejects(
  fetch(`https://localhost:${untrusted.address().port}`),
  ({ cause }) => cause.code === 'DEPTH_ZERO_SELF_SIGNED_CERT',
);

await assert.rejects(once(http.get(`http://127.0.0.1:${port}`), 'response'));

const tunnels = [];
const proxy = await listening(http.createServer());
proxy.on('connect', (request, socket) => {
  tunnels.push(request.url);
  socket.write('HTTP/1.1 200 OK\r\n\r\n');
  socket.on('error', () => {}).pipe(net.connect(port, '127.0.0.1')).on('error', () => {}).pipe(socket);
});
const agent = new https.Agent({ proxyEnv: { https_proxy: `http://127.0.0.1:${proxy.address().port}` } });
assert.equal(`${await get('/', { agent })}`, 'secret');
assert.deepEqual(tunnels, [`localhost:${port}`]);
server.close();
