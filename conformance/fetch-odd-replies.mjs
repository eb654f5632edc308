// Every reply settles the fetch, and a body's stream hears of a failure even while nobody reads it.
import { zstdCompressSync } from 'node:zlib';
import { response, serve } from './fixtures/raw-server.mjs';
const ok = response('200 OK', '', 'hi');
const describe = (error) => `${error.message} <- ${error.cause?.name} ${error.cause?.code}`;
const outcome = (url, init) => fetch(url, init).then(async (reply) => `${reply.statusText} ${await reply.text()}`).catch(describe);
for (const [label, bytes] of Object.entries({
  'unasked 100': `HTTP/1.1 100 Continue\r\n\r\n${ok}`,
  'unasked 101': 'HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n',
  '103 first': `HTTP/1.1 103 Early Hints\r\n\r\n${ok}`,
  '103 alone': 'HTTP/1.1 103 Early Hints\r\n\r\n',
  407: response('407 Proxy Authentication Required'),
  'bytes after the body': `${ok}XX`,
  'short of its length': ok.slice(0, -1),
  'bad chunk': 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\nzz\r\n',
  'UTF-8 reason': response('200 \xc3\xa9'),
  'zstd cut short': response('200 OK', 'Content-Encoding: zstd\r\n', zstdCompressSync('hello').toString('latin1').slice(0, -2)),
})) console.log(`${label}:`, await outcome(await serve(() => bytes)));

const misdirected = [response('421 Misdirected'), ok];
console.log('421:', await outcome(await serve(() => misdirected.shift()), { method: 'POST', body: 'x' }));
const fields = Array.from({ length: 1200 }, (_, index) => `x${index}:\r\n`).join('');
console.log('fields:', [...(await fetch(await serve(() => response('200 OK', fields)))).headers].length);

let peer;
const stalling = await serve((head, socket) => {
  peer = socket;
  socket.write('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhi');
});
for (const cause of ['abort', 'hang-up']) {
  const controller = new AbortController();
  const reader = (await fetch(stalling, { signal: controller.signal })).body.getReader();
  await reader.read();
  if (cause === 'abort') controller.abort(new Error('enough'));
  else peer.end();
  console.log(`${cause}:`, await reader.closed.catch(describe));
}
