// What the WebSocket client reports, and what it sends back, when a server breaks the framing or closes.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';

const frame = (first, ...payload) => [first, payload.length, ...payload];
const closing = (code, ...reason) => frame(0x88, code >> 8, code & 0xff, ...reason);
const scripts = {
  'reserved bit': frame(0xa1),
  'reserved data opcode': frame(0x83),
  'reserved control opcode': frame(0x8b),
  masked: [0x81, 0x81, 1, 2, 3, 4, 0x60],
  'fragmented ping': frame(0x09),
  'long ping': [0x89, 126, 0, 126, ...Array(126).fill(0)],
  'stray continuation': frame(0x80, 0x61),
  'message inside a message': [...frame(0x01, 0x61), ...frame(0x81, 0x62)],
  'huge length': [0x82, 127, 1, 0, 0, 0, 0, 0, 0, 0],
  'bad text between good': [...frame(0x81, 0x61), ...frame(0x81, 0xff), ...frame(0x81, 0x62)],
  'cut character': [...frame(0x01, 0x61), ...frame(0x80, 0xc3)],
  'character across fragments': [...frame(0x01, 0xc3), ...frame(0x89, 7), ...frame(0x80, 0xa9), ...closing(1000)],
  'byte order marks': [...frame(0x81, 0xef, 0xbb, 0xbf, 0x61), ...closing(1000, 0xef, 0xbb, 0xbf, 0x62)],
  'bad text while closing': [...frame(0x81, 0x71), ...frame(0x81, 0xff), ...closing(1000)],
  'ping while closing': [...frame(0x81, 0x71), ...frame(0x89, 7), ...closing(1000)],
  'frames after close': [...closing(1000), ...frame(0x83)],
  'close without a code': frame(0x88),
  'close of one byte': frame(0x88, 3),
  'close with a bad reason': closing(1000, 0xff),
};
for (const code of [999, 1002, 1004, 1005, 1006, 1014, 1015, 2999, 4999, 5000]) scripts[`close ${code}`] = closing(code);

/** The opcode of each frame from the client, and a close frame's code. */
function describe(bytes) {
  if (bytes.length === 0) return [];
  const end = 6 + (bytes[1] & 0x7f);
  const payload = bytes.subarray(6, end).map((byte, i) => byte ^ bytes[2 + (i % 4)]);
  const shown = bytes[0] === 0x88 && payload.length > 0 ? payload.readUInt16BE() : payload.toString('hex');
  return [`${bytes[0] & 0x0f}:${shown}`, ...describe(bytes.subarray(end))];
}

const server = http.createServer();
await once(server.listen(0, '127.0.0.1'), 'listening');
for (const [name, script] of Object.entries(scripts)) {
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const events = [];
  client.onerror = () => events.push('error');
  client.onmessage = ({ data }) => {
    events.push(data);
    if (data === 'q') client.close(3000);
  };
  const closed = new Promise((resolve) => client.addEventListener('close', resolve));

  const [request, socket] = await once(server, 'upgrade');
  const accept = createHash('sha1')
    .update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
    .digest('base64');
  socket.write(`HTTP/1.1 101 Go\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  await once(client, 'open');
  socket.write(Buffer.from(script));
  let sent = Buffer.alloc(0);
  socket.on('error', () => {}).on('end', () => socket.end()).on('data', (chunk) => {
    sent = Buffer.concat([sent, chunk]);
    if (describe(sent).some((line) => line.startsWith('8:'))) socket.end();
  });
  await new Promise((resolve) => socket.on('close', resolve));
  const { code, reason, wasClean } = await closed;
  console.log(name, events, code, escape(reason), wasClean, describe(sent));
}
server.close();
