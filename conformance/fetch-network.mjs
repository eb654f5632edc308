// fetch against a server: default headers, uploads, redirects, decompression, aborts and broken peers.
import { once } from 'node:events';
import http from 'node:http';
import zlib from 'node:zlib';

const encoders = { gzip: zlib.gzipSync, deflate: zlib.deflateSync, br: zlib.brotliCompressSync };
async function handle(req, res) {
  const [, route, argument] = req.url.split('/');
  const body = Buffer.concat(await req.toArray()).toString();
  if (route === 'echo') return res.end(JSON.stringify([req.method, req.rawHeaders.slice(2).join(' '), body]));
  if (route === 'move') return res.writeHead(Number(argument), { Location: '/echo' }).end('moved');
  if (route === 'away') return res.writeHead(302, { Location: `${otherBase}/echo` }).end();
  if (route === 'loop') return res.writeHead(302, { Location: '/loop' }).end();
  if (route === 'coded') return res.setHeader('Content-Encoding', argument).end(encoders[argument]('z'.repeat(300_000)));
  if (route === 'corrupt') return res.setHeader('Content-Encoding', 'gzip').end('not gzip at all');
  if (route === 'drop') return req.socket.destroy();
  if (route === 'cut') return res.write('half', () => setTimeout(() => req.socket.destroy(), 20));
  if (route === 'stall') return res.write('first');
}
const servers = [http.createServer(handle), http.createServer(handle)];
for (const server of servers) await once(server.listen(0, '127.0.0.1'), 'listening');
const [base, otherBase] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);

async function show(label, action) {
  console.log(`${label}:`, await action().catch((error) => `${error} (${error.cause?.code ?? error.cause?.message})`));
}
const text = (path, init) => () => fetch(base + path, init).then((response) => response.text());
await show('get', text('/echo', { headers: { 'X-Mine': '1' } }));
await show('stream', text('/echo', { method: 'PUT', duplex: 'half', body: new Blob(['a', 'b']).stream() }));
for (const status of [302, 303, 307]) await show(status, text(`/move/${status}`, { method: 'POST', body: 'é' }));
await show('other origin', text('/away', { headers: { Authorization: 'secret' } }));
await show('manual', text('/move/301', { redirect: 'manual' }));
await show('refused redirect', text('/move/301', { redirect: 'error' }));
await show('loop', text('/loop'));
for (const coding in encoders) await show(coding, async () => (await text(`/coded/${coding}`)()).length);
for (const route of ['corrupt', 'drop', 'cut']) await show(route, text(`/${route}`));
await show('wrong digest', text('/echo', { integrity: 'sha256-AAAA' }));
await show('timeout', text('/silent', { signal: AbortSignal.timeout(20) }));
await show('abort in the body', async () => {
  const controller = new AbortController();
  const reader = (await fetch(`${base}/stall`, { signal: controller.signal })).body.getReader();
  console.log(await reader.read());
  controller.abort();
  return reader.read();
});
const { url, redirected, type, statusText, body } = await fetch(`${base}/move/308#x`, { method: 'HEAD' });
console.log(url.replace(base, ''), redirected, type, statusText, body);
for (const server of servers) server.close().closeAllConnections();
