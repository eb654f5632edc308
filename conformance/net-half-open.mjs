// With allowHalfOpen a socket can write after its peer has ended; without it, a late write fails with EPIPE.
import { once } from 'node:events';
import net from 'node:net';
for (const allowHalfOpen of [true, false]) {
  const server = net.createServer({ allowHalfOpen }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1').end('question');
  const [peer] = await once(server, 'connection');
  await once(peer.resume(), 'end');
  await new Promise(setImmediate);
  peer.on('error', () => {});
  const error = await new Promise((done) => peer.write('answer', done));
  peer.end();
  console.log(allowHalfOpen, error?.code, JSON.stringify((await client.toArray()).join('')));
  await once(server.close(), 'close');
}
