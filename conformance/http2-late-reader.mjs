// A response that has arrived can be read after a graceful close, and the client's session waits for that.
import { once } from 'node:events';
import http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const closers = {
  server: ({ server }) => server.close(),
  client: ({ client }) => client.close(),
  session: ({ session }) => session.destroy(),
};

for (const [name, close] of Object.entries(closers)) {
  const server = http2.createServer((request, response) => response.end(request.url));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
  const closed = once(client, 'close');
  const [untouched, paused, dropped] = ['/a', '/b', '/c'].map((path) => client.request({ ':path': path }));
  paused.pause();
  const [session] = await once(server, 'session');
  while (!(untouched.closed && paused.closed && dropped.closed)) await sleep(5);

  close({ server, client, session });
  // Long enough for the socket to close.
  await sleep(100);
  console.log(name, await text(untouched), await text(paused), client.destroyed);
  dropped.on('close', () => console.log('last stream closed')).destroy();
  await closed;
  console.log('session closed');
  server.close();
}
