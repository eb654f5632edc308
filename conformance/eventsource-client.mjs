// EventSource: the format in any pieces, reconnection, and refusal. The global needs a flag, so a child runs this.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';

if (!globalThis.EventSource) {
  spawnSync(process.execPath, ['--experimental-eventsource', '--no-warnings', import.meta.filename], { stdio: 'inherit' });
  process.exit();
}

const stream = Buffer.from(
  '\ufeffretry: 1\n: a comment\ndata: one\r\ndata:two\r\n\r\nevent: named\nid: 7\ndata:  é€\n\nevent: no data\n\ndata: last\n\ndata: cut',
);
const server = http.createServer(async ({ url, headers }, response) => {
  console.log(url, headers.accept, headers['last-event-id']);
  if (url === '/text' || headers['last-event-id']) return response.writeHead(url === '/text' ? 200 : 204).end();
  response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
  for (let i = 0; i < stream.length; i += 5) await new Promise((resolve) => response.write(stream.subarray(i, i + 5), resolve));
  response.end();
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

for (const path of ['/events', '/text']) {
  const source = new EventSource(origin + path);
  const show = (event) => console.log(event.type, JSON.stringify(event.data), event.lastEventId, event.origin === origin);
  source.onopen = () => console.log('open', source.readyState);
  source.onmessage = show;
  source.addEventListener('named', show);
  await new Promise((resolve) => {
    source.onerror = () => {
      console.log('error', source.readyState);
      if (source.readyState === EventSource.CLOSED) resolve();
    };
  });
}
try {
  new EventSource('nowhere');
} catch (error) {
  console.log(error.name);
}
server.close();
server.closeAllConnections();
