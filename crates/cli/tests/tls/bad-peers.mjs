import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { dial, greet, identity, listening, pem, serve } from './support.mjs';

const ca = pem('root');
const server = await serve({ ...identity('server'), handshakeTimeout: 1000 });

async function serverErrorFor(misbehave) {
  const socket = net.connect(server.address().port, '127.0.0.1', () => misbehave(socket));
  socket.on('error', () => {}).resume();
  const [error] = await once(server, 'tlsClientError');
  socket.destroy();
  return error.code;
}

const recorder = await listening(net.createServer());
const hungUpOn = once(dial(recorder), 'error');
const [recorded] = await once(recorder, 'connection');
const [hello] = await once(recorded, 'data');
recorded.end();
assert.equal((await hungUpOn)[0].code, 'ECONNRESET');

assert.equal(await serverErrorFor((socket) => socket.write('GET / HTTP/1.1\r\n\r\n')), 'ERR_SSL_HTTP_REQUEST');
assert.equal(await serverErrorFor((socket) => socket.write('some other protocol')), 'ERR_SSL_WRONG_VERSION_NUMBER');
assert.equal(await serverErrorFor(() => {}), 'ERR_TLS_HANDSHAKE_TIMEOUT');
for (const length of [0, 1, 5, 6, 50, hello.length - 1, hello.length]) {
  const start = hello.subarray(0, length);
  assert.match(await serverErrorFor((socket) => socket.end(start)), /ECONNRESET|UNEXPECTED_EOF/);
  assert.equal(await serverErrorFor((socket) => socket.write(start, () => socket.resetAndDestroy())), 'ECONNRESET');
}
assert.match(await serverErrorFor((socket) => socket.write(Buffer.from(hello).fill(0xff, 9))), /^ERR_SSL_/);
assert.equal(await greet(server, { ca }), 'hello');

const speaksHttp = net.connect(server.address().port, '127.0.0.1').end('GET / HTTP/1.1\r\n\r\n');
assert.deepEqual(await speaksHttp.toArray(), []);

const plain = await listening(net.createServer((peer) => peer.resume().end('HTTP/1.1 400 Bad Request\r\n\r\n')));
assert.equal((await once(dial(plain), 'error'))[0].code, 'ERR_SSL_WRONG_VERSION_NUMBER');
