import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { duplexPair } from 'node:stream';
import tls from 'node:tls';
import { dial, echo, identity, listening, pem, readAll, serve } from './support.mjs';

const clientOptions = { ca: pem('root'), servername: 'localhost' };
const secure = (stream) => new tls.TLSSocket(stream, { isServer: true, ...identity('server') });
const payload = Buffer.alloc(3_000_000, 'seventeen letters');

async function assertEchoes(socket, label) {
  assert.ok(payload.equals(await readAll(socket.end(payload))), label);
  if (!socket.closed) await once(socket, 'close');
}

const options = { ...identity('server'), allowHalfOpen: true };
const server = await serve(options);
const { port } = server.address();
await assertEchoes(dial(server, clientOptions), 'its own socket');
await assertEchoes(tls.connect({ ...clientOptions, socket: net.connect(port, '127.0.0.1') }), 'a socket that is connecting');

const [near, far] = duplexPair();
echo(secure(far));
await assertEchoes(tls.connect({ ...clientOptions, socket: near }), 'a Duplex');

const tunnel = await serve(options, (outer) => server.emit('connection', outer));
await assertEchoes(tls.connect({ ...clientOptions, socket: dial(tunnel, clientOptions) }), 'TLS inside TLS');

const upgrading = net.createServer({ allowHalfOpen: true }, (plain) => {
  plain.once('data', () => plain.write('go ahead', () => echo(secure(plain))));
});
const plain = net.connect((await listening(upgrading)).address().port, '127.0.0.1');
plain.write('STARTTLS');
await once(plain, 'data');
await assertEchoes(tls.connect({ ...clientOptions, socket: plain }), 'an upgraded socket');
assert.ok(plain.destroyed);

for (const victim of ['plain', 'secure']) {
  const sockets = { plain: net.connect(port, '127.0.0.1') };
  await once(sockets.plain, 'connect');
  sockets.secure = tls.connect({ ...clientOptions, socket: sockets.plain });
  await once(sockets.secure, 'secureConnect');
  sockets[victim].destroy();
  await Promise.all(Object.values(sockets).map((socket) => once(socket, 'close')));
}

const peeking = net.createServer({ allowHalfOpen: true }, (socket) => {
  socket.once('data', (hello) => {
    socket.pause().unshift(hello);
    server.emit('connection', socket);
  });
});
await assertEchoes(dial(await listening(peeking), clientOptions), 'a socket whose first bytes were read');
