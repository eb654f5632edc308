// Addresses are tried in turn; writes wait for the one that answers; when all fail, the error holds every failure.
import { once } from 'node:events';
import net from 'node:net';
const server = net.createServer((peer) => peer.pipe(peer)).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();
const dial = (...addresses) => net.connect({
  host: 'service.test',
  port,
  lookup: (_host, _options, done) => setImmediate(done, null, addresses.map((address) => ({ address, family: 4 }))),
})
  .on('connectionAttempt', (ip) => console.log('attempt', ip))
  .on('connectionAttemptFailed', (ip, _port, _family, error) => console.log('failed', ip, error.code));
const client = dial('127.0.0.2', '127.0.0.2', '127.0.0.1');
client.write('hello');
await once(client, 'connect');
console.log((await client.end().toArray()).join(''));
const [error] = await once(dial('127.0.0.2', '127.0.0.3'), 'error');
console.log(error.name, error.code, error.errors.map(({ address }) => address));
server.close();
