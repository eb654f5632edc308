// Datagrams keep their bounds and their order, in every form of send; errors reach the callback.
import dgram from 'node:dgram';
import { on, once } from 'node:events';
const server = dgram.createSocket('udp4').bind(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();
const messages = on(server, 'message');
const client = dgram.createSocket('udp4');
client.send('text', port, '127.0.0.1');
client.send(Buffer.from('a slice of it'), 2, 5, port, '127.0.0.1');
client.send(['several ', new Uint8Array([112, 97, 114, 116, 115])], port, '127.0.0.1');
client.send('', port, '127.0.0.1');
const tooLong = await new Promise((done) => client.send(Buffer.alloc(70_000), port, '127.0.0.1', done));
console.log(tooLong.code, tooLong.syscall);
await new Promise((done) => client.connect(port, '127.0.0.1', done));
client.send('connected');
for await (const [message, from] of messages) {
  console.log(JSON.stringify(`${message}`), from.address, from.family, from.size, from.port === client.address().port);
  if (`${message}` === 'connected') break;
}
server.close();
client.close();
for (const misuse of [() => dgram.createSocket('tcp'), () => client.send('x'), () => server.send(1, port), () => server.close()]) {
  try { misuse(); } catch (error) { console.log(error.code); }
}
