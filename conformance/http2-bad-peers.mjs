// Clients that flood or starve a server meet its limits, and it goes on serving another.
import { once } from 'node:events';
import http2 from 'node:http2';
import net from 'node:net';

const [DATA, HEADERS, RST_STREAM, SETTINGS, PING, GOAWAY, CONTINUATION] = [0, 1, 3, 4, 6, 7, 9];
const [END_STREAM, END_HEADERS] = [1, 4];
const PREFACE = Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');

function frame(type, flags, id, ...parts) {
  const payload = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const head = Buffer.alloc(9);
  head.writeUIntBE(payload.length, 0, 3);
  head.set([type, flags], 3);
  head.writeUInt32BE(id, 5);
  return Buffer.concat([head, payload]);
}

/** GET http://a/ and GET http://a/index.html, from HPACK's static table. */
const [SMALL, LARGE] = [0x84, 0x85].map((path) => [0x82, 0x86, path, 0x01, 1, 0x61]);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(2 * i + 1));
const body = Buffer.alloc(600_000);

const server = http2.createServer({ maxSessionMemory: 2, maxSessionRejectedStreams: 5 });
server.on('stream', (stream, headers) => {
  stream.on('error', () => {});
  if (!stream.closed) stream.end(headers[':path'] === '/' ? 'fine' : body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
const bystander = http2.connect(`http://127.0.0.1:${port}`);
await once(server, 'session');

/** Resolves with the code of the first frame of `type` that the server sends. */
function firstCode(socket, type) {
  let bytes = Buffer.alloc(0);
  return new Promise((resolve) =>
    socket.on('data', (chunk) => {
      bytes = Buffer.concat([bytes, chunk]);
      for (let size; bytes.length >= 9 && bytes.length >= (size = 9 + bytes.readUIntBE(0, 3)); bytes = bytes.subarray(size)) {
        if (bytes[3] === type) resolve(`${type === GOAWAY ? 'GOAWAY' : 'RST_STREAM'} ${bytes.readUInt32BE(type === GOAWAY ? 13 : 9)}`);
      }
    }),
  );
}

async function misbehave(title, frames, answerType, opening = [PREFACE, frame(SETTINGS, 0, 0)]) {
  const socket = net.connect(port, '127.0.0.1').on('error', () => {});
  const [session] = await once(server, 'session');
  const outcome = answerType
    ? firstCode(socket, answerType)
    : once(session, 'error').then(([error]) => `${error.code} ${error.message}`);
  socket.write(Buffer.concat([...opening, ...frames]));
  console.log(`${title}: ${await outcome}; ${await bystander.request().toArray()}`);
  socket.destroy();
}

const request = (id, block = SMALL) => frame(HEADERS, END_STREAM | END_HEADERS, id, block);
const cancelled = (id) => Buffer.concat([request(id), frame(RST_STREAM, 0, id, [0, 0, 0, 8])]);
await misbehave('resets', times(1500, cancelled), GOAWAY);
await misbehave('settings', times(1500, () => frame(SETTINGS, 0, 0)));
await misbehave('pings', times(1500, () => frame(PING, 0, 0, '12345678')));
await misbehave('an answer to no ping', [frame(PING, 1, 0, '12345678')]);
await misbehave('empty frames', [frame(HEADERS, END_HEADERS, 1, SMALL), ...times(1500, () => frame(DATA, 0, 1))], GOAWAY);
await misbehave('continuations', [frame(HEADERS, 0, 1, SMALL), ...times(100, () => frame(CONTINUATION, 0, 1))]);
await misbehave('an oversized frame', [frame(HEADERS, END_HEADERS, 1, Buffer.alloc(20_000))], GOAWAY);
await misbehave('HTTP/1.1', [], undefined, [Buffer.from('GET / HTTP/1.1\r\nHost: somewhere\r\n\r\n')]);

// One field of 4,000 bytes goes into the table, and each byte after it stands for the whole of it.
const expanding = [...SMALL, 0x40, 1, 0x78, 0x7f, 0xa1, 0x1e, ...Buffer.alloc(4000, 'x'), ...Buffer.alloc(10_000, 0xbe)];
await misbehave('expanding headers', [request(1, expanding)], RST_STREAM);

const shutWindow = frame(SETTINGS, 0, 0, [0, 4, 0, 0, 0, 0]);
await misbehave('a shut window', [shutWindow, ...times(6, (id) => request(id, LARGE))], RST_STREAM);
await misbehave('a shut window, and no end of requests', [shutWindow, ...times(50, (id) => request(id, LARGE))]);

bystander.close();
server.close();
