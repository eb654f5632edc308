// A socket that always has more to read leaves turns for timers and other sockets, and loses nothing.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
const server = net.createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const sender = net.connect(server.address().port, '127.0.0.1');
const [[receiver]] = await Promise.all([once(server, 'connection'), once(sender, 'connect')]);
const block = Buffer.alloc(128 * 1024);
let received = 0;
const refill = () => {
  while (sender.writable && sender.writableLength === 0) sender.write(block);
};
receiver.on('data', (chunk) => { received += chunk.length; refill(); });
sender.on('drain', refill);
refill();
await sleep(10);
server.on('connection', (peer) => peer.end('served meanwhile'));
console.log((await net.connect(server.address().port, '127.0.0.1').toArray()).join(''));
sender.end();
await once(receiver, 'end');
console.log(received === sender.bytesWritten);
server.close();
