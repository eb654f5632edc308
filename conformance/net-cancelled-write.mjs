// Destroying a socket with a queued write still calls every write's callback, before 'close'.
import { once } from 'node:events';
import net from 'node:net';
const server = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
await once(server, 'listening');
const client = net.connect(server.address().port, '127.0.0.1');
const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
client.write(Buffer.alloc(32 << 20), (error) => console.log('queued write:', error?.code));
client.write('behind it', (error) => console.log('buffered write:', error?.code));
client.destroy().on('close', (hadError) => {
  console.log('close', hadError);
  peer.destroy();
  server.close();
});
