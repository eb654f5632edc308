// A client that sends requests and never reads is held back, and is served in full once it does read.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setTimeout } from 'node:timers/promises';

const COUNT = 400;
const page = Buffer.alloc(256 * 1024);
let handled = 0;
const server = http.createServer((_req, res) => {
  handled++;
  res.end(page);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const socket = net.connect(server.address().port, '127.0.0.1').pause();
const request = (extra = '') => `GET / HTTP/1.1\r\nHost: h\r\nPadding: ${'p'.repeat(4000)}\r\n${extra}\r\n`;
socket.write(request().repeat(COUNT - 1) + request('Connection: close\r\n'));
await setTimeout(150);
console.log('held back:', handled < COUNT / 2);
let received = 0;
await once(socket.on('data', (chunk) => { received += chunk.length; }).resume(), 'end');
console.log(`handled ${handled}, received ${Math.floor(received / page.length)} pages`);
server.close();
