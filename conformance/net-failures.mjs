// Refusals, resets and bad arguments give Node's errors, and each socket closes once, after its error.
import { once } from 'node:events';
import net from 'node:net';
const story = (socket) => new Promise((done) => {
  const events = [];
  socket.on('error', (e) => events.push(`${e.syscall} ${e.code}`)).on('close', (hadError) => done([...events, `close(${hadError})`]));
});
const server = net.createServer((peer) => peer.once('data', () => peer.resetAndDestroy())).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();
const client = net.connect(port, '127.0.0.1');
client.write('x');
console.log(await story(client));
await once(server.close(), 'close');
console.log(await story(net.connect(port, '127.0.0.1')));
console.log(await story(net.connect('/no/such/socket')));
const early = net.connect(port, '127.0.0.1');
early.write('x', (error) => console.log(error.code));
console.log(await story(early.destroy()));
for (const options of [{}, { port: 65536 }, { port: true }, { port: 1, host: [] }, { port: 1, localAddress: 'x' }, { path: 1 }]) {
  try { net.connect(options); } catch (error) { console.log(error.code, error.message); }
}
