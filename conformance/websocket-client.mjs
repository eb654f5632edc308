// The WebSocket client against a hand-written server: messages, fragments, pings, closing and bad peers.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';

const frame = (first, payload) => Buffer.concat([Buffer.of(first, payload.length), Buffer.from(payload)]);
const scripts = {
  '/talk': [frame(0x01, 'frag'), frame(0x89, 'ping'), frame(0x80, 'ments'), frame(0x82, [1, 2, 3])],
  '/bye': [frame(0x88, [0x0f, 0xa0, ...Buffer.from('done')])],
  '/bad-text': [frame(0x81, [0xff])],
  '/bad-opcode': [frame(0x83, '')],
};
const received = [];
const server = http.createServer().on('upgrade', (req, socket) => {
  if (req.url === '/refuse') return socket.end('HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n');
  const key = req.url === '/bad-key' ? '' : req.headers['sec-websocket-key'];
  const accept = createHash('sha1').update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  socket.write('HTTP/1.1 101 Go\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Protocol: b\r\n');
  socket.write(`Sec-WebSocket-Accept: ${accept}\r\n\r\n`);
  for (const bytes of scripts[req.url] ?? []) socket.write(bytes);
  let rest = Buffer.alloc(0);
  socket.on('error', () => {}).on('end', () => socket.end()).on('data', (chunk) => {
    for (rest = Buffer.concat([rest, chunk]); rest.length >= 6 + (rest[1] & 0x7f); rest = rest.subarray(6 + (rest[1] & 0x7f))) {
      const payload = rest.subarray(6, 6 + (rest[1] & 0x7f)).map((byte, i) => byte ^ rest[2 + (i % 4)]);
      if (req.url === '/talk') received.push(`${rest[0] & 0x0f} ${payload.toString('hex')}`);
      if (rest[0] === 0x88) socket.end(frame(0x88, payload));
    }
  });
});
await once(server.listen(0, '127.0.0.1'), 'listening');

for (const path of [...Object.keys(scripts), '/bad-key', '/refuse']) {
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}${path}`, ['a', 'b']);
  const events = [];
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => events.push(`open ${socket.protocol}`);
  socket.onerror = () => events.push('error');
  socket.onmessage = ({ data }) => {
    events.push(typeof data === 'string' ? data : `bytes ${new Uint8Array(data)}`);
    if (typeof data === 'string') return;
    socket.send('é');
    socket.send(Uint8Array.of(7));
    socket.close(3000, 'ok');
  };
  const { code, reason, wasClean } = await new Promise((resolve) => socket.addEventListener('close', resolve));
  console.log(path, events, code, JSON.stringify(reason), wasClean, socket.readyState);
}
console.log(received);
for (const args of [['ftp://h'], ['ws://h/#a'], ['ws://h', ['a', 'A']]]) {
  try {
    new WebSocket(...args);
  } catch (error) {
    console.log(error.name);
  }
}
server.close();
