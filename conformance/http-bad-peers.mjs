// Ambiguous, oversized and slow requests get Node's answers, and the server goes on serving.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

const options = { headersTimeout: 150, requestTimeout: 300, connectionsCheckingInterval: 25 };
const server = http.createServer(options, (req, res) => req.resume().on('end', () => res.end('ok')));
await once(server.listen(0, '127.0.0.1'), 'listening');

async function answerTo(bytes) {
  const socket = net.connect(server.address().port, '127.0.0.1');
  let wire = '';
  socket.on('data', (chunk) => { wire += chunk; }).on('error', () => {}).write(bytes);
  await new Promise((resolve) => socket.on('close', resolve));
  return wire.match(/^HTTP.*/gm)?.join(' | ');
}

const post = 'POST / HTTP/1.1\r\nHost: h\r\nConnection: close\r\n';
const chunked = `${post}Transfer-Encoding: chunked\r\n\r\n`;
const counted = '/HosthConnectioncloseX'.length;
const cases = {
  'largest head': `${post}X: ${'a'.repeat(16383 - counted)}\r\n\r\n`,
  'one byte more': `${post}X: ${'a'.repeat(16384 - counted)}\r\n\r\n`,
  'long chunk extension': `${chunked}1;${'e'.repeat(16385)}\r\nx\r\n0\r\n\r\n`,
  'length and chunks': `${post}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`,
  'two lengths': `${post}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab`,
  'bad chunk size': `${chunked}-1\r\n`,
  'bare line feeds': 'GET / HTTP/1.1\nHost: h\n\n',
  'folded value': `${post}X: a\r\n b\r\n\r\n`,
  'no host': 'GET / HTTP/1.1\r\n\r\n',
  'TLS hello': '\x16\x03\x01\x02\x00',
  'unknown expectation': `${post}Expect: magic\r\n\r\n`,
};
for (const [name, bytes] of Object.entries(cases)) console.log(`${name}: ${await answerTo(bytes)}`);
const slow = await Promise.all(['', 'GET / HT', `${post}Content-Length: 2\r\n\r\na`].map(answerTo));
console.log('silent, slow head, slow body:', slow);

const whole = `${chunked}2\r\nhi\r\n0\r\nT: 1\r\n\r\n`;
await Promise.all(Array.from(whole, async (_, cut) => {
  const socket = net.connect(server.address().port, '127.0.0.1');
  await once(socket, 'connect');
  socket.write(whole.slice(0, cut), () => socket.resetAndDestroy());
  await once(socket, 'close');
}));
console.log(`after a reset at each byte: ${await answerTo(whole)}`);
server.close();
