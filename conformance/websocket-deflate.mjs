// A WebSocket offers permessage-deflate, and reads what a server then compresses.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import zlib from 'node:zlib';

const [FIN, COMPRESSED, TEXT, BINARY, CLOSE, PING] = [0x80, 0x40, 1, 2, 8, 9];
const EMPTY_MASKED_FRAME_SIZE = 6;
const frame = (first, payload) => Buffer.concat([Buffer.of(first, payload.length), Buffer.from(payload)]);

/** Each message may refer to those before it. */
async function compress(...messages) {
  const deflate = zlib.createDeflateRaw();
  const payloads = [];
  for (const message of messages) {
    deflate.write(message);
    await new Promise((resolve) => deflate.flush(zlib.constants.Z_SYNC_FLUSH, resolve));
    payloads.push(deflate.read().subarray(0, -4));
  }
  return payloads;
}

const [first, again, long] = await compress('héllo, wörld', 'héllo, wörld', Buffer.alloc(50_000));
const scripts = {
  '/good': [
    frame(FIN | COMPRESSED | TEXT, first),
    frame(FIN | TEXT, 'plain'),
    frame(COMPRESSED | TEXT, again.subarray(0, 2)),
    frame(FIN | PING, ''),
    frame(FIN, again.subarray(2)),
    frame(FIN | COMPRESSED | BINARY, long),
  ],
  '/damaged': [frame(FIN | COMPRESSED | BINARY, [0xff, 0xff, 0xff])],
  '/not-text': [frame(FIN | COMPRESSED | TEXT, (await compress(Buffer.of(0xff)))[0])],
};

const server = http.createServer().on('upgrade', ({ url, headers }, socket) => {
  const accept = createHash('sha1').update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  console.log(url, headers['sec-websocket-extensions']);
  socket.on('error', () => {}).on('data', (chunk) => chunk.at(-EMPTY_MASKED_FRAME_SIZE) === (FIN | CLOSE) && socket.end(frame(FIN | CLOSE, '')));
  socket.write(`HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n`);
  socket.write('sec-websocket-extensions: permessage-deflate\r\n\r\n');
  socket.write(Buffer.concat(scripts[url]));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

for (const path of Object.keys(scripts)) {
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}${path}`);
  socket.onmessage = ({ data }) => {
    console.log(data.size ?? data);
    if (data.size) socket.close();
  };
  const [{ wasClean }] = await new Promise((resolve) => socket.addEventListener('close', (event) => resolve([event])));
  console.log(socket.extensions, wasClean);
}
server.close();
