// The global `fetch` and `WebSocket` through undici's Agent and ProxyAgent, against servers of this process.
// undici parses HTTP/1.1 in WebAssembly. Run it in a folder that has the certificates of `common.sh`.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import { Agent, ProxyAgent, setGlobalDispatcher } from 'undici';
import { WebSocketServer } from 'ws';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

function respond(request, response) {
  if (request.url === '/silent') return;
  response.setHeader('version', request.httpVersion);
  request.pipe(response);
}

async function roundTrip(url, dispatcher, body = 'text') {
  const response = await fetch(url, { dispatcher, method: 'POST', body });
  assert.equal(await response.text(), body);
  return response.headers.get('version');
}

async function echo(url, dispatcher) {
  const socket = new WebSocket(url, { dispatcher });
  await once(socket, 'open');
  socket.send('a'.repeat(5000));
  assert.deepEqual([(await once(socket, 'message'))[0].data, socket.extensions], ['a'.repeat(5000), 'permessage-deflate']);
  socket.close();
  assert.ok((await once(socket, 'close'))[0].wasClean);
}

const ca = fs.readFileSync('ca.pem');
const identity = { key: fs.readFileSync('server.key'), cert: fs.readFileSync('server.pem') };
const secure = await listen(http2.createSecureServer({ ...identity, allowHTTP1: true }, respond));
const server = http.createServer(respond);
const clear = await listen(server);
new WebSocketServer({ server, perMessageDeflate: true }).on('connection', (socket) =>
  socket.on('message', (data) => socket.send(`${data}`)),
);

const tunnels = [];
const proxy = await listen(
  http.createServer().on('connect', ({ url }, socket) => {
    assert.ok([clear, secure].includes(url));
    tunnels.push(url);
    const upstream = net.connect(url.split(':')[1], '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    upstream.on('error', () => {}).pipe(socket.on('error', () => {})).pipe(upstream);
  }),
);

assert.equal(await roundTrip(`https://${secure}`, new Agent({ connect: { ca }, allowH2: true }), 'x'.repeat(300_000)), '2.0');
console.log('ok HTTP/2');

assert.equal(await roundTrip(`https://${secure}`, new Agent({ connect: { ca } }), 'x'.repeat(300_000)), '1.1');
await assert.rejects(fetch(`https://${secure}`, { dispatcher: new Agent() }), ({ cause }) => /UNABLE_TO_/.test(cause.code));
await assert.rejects(
  fetch(`http://${clear}/silent`, { dispatcher: new Agent({ headersTimeout: 50 }) }),
  ({ cause }) => cause.code === 'UND_ERR_HEADERS_TIMEOUT',
);
await echo(`ws://${clear}`, new Agent());
console.log('ok Agent');

setGlobalDispatcher(new ProxyAgent({ uri: `http://${proxy}`, requestTls: { ca } }));
await roundTrip(`https://${secure}`);
await echo(`ws://${clear}`);
assert.deepEqual(tunnels, [secure, clear]);
console.log('all passed');
process.exit();
