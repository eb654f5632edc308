// Retry code tells fetch failures apart by name, message and cause.code.
import net from 'node:net';
import { once } from 'node:events';
const replies = {
  hangup: (s) => s.end(),
  reset: (s) => s.resetAndDestroy(),
  short: (s) => s.end('HTTP/1.1 200 OK\r\ncontent-length: 50\r\n\r\nhalf'),
  'short-chunked': (s) => s.end('HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n4\r\nhalf\r\n'),
  'not-http': (s) => s.end('220 mail ready\r\n\r\n'),
  silent() {},
  stalls: (s) => s.write('HTTP/1.1 200 OK\r\ncontent-length: 50\r\n\r\nhalf'),
};
const sockets = [];
const server = net.createServer((s) => { sockets.push(s); s.on('error', () => {}).once('data', (head) => replies[/\/(\S+)/.exec(head)[1]](s)); });
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
async function show(label, url) {
  const controller = new AbortController();
  const timeOut = () => controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  replies.silent = timeOut;
  let stage = 'fetch';
  try {
    const res = await fetch(url, { signal: controller.signal });
    stage = 'body';
    if (label === 'stalls') setImmediate(timeOut);
    console.log(label, await res.text());
  }
  catch (e) { console.log(`${label}: in ${stage}, ${e.name} "${e.message}", cause ${e.cause?.name} ${e.cause?.code}`); }
}
// The near end of our own connection is a port that we hold and that nothing listens on.
const held = net.connect(port, '127.0.0.1');
await once(held, 'connect');
await show('refused', `http://127.0.0.1:${held.localPort}/`);
for (const name of Object.keys(replies)) await show(name, `http://127.0.0.1:${port}/${name}`);
await show('relative', '/only/a/path');
for (const s of [held, ...sockets]) s.destroy();
server.close();
