// A reset fails a response that is under way, whether the client next reads or writes.
import { once } from 'node:events';
import http2 from 'node:http2';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

for (const writes of [false, true]) {
  const server = http2.createServer((_request, response) => response.write('part'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = net.createServer();
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const client = http2.connect(`http://127.0.0.1:${proxy.address().port}`);
  const [near] = await once(proxy, 'connection');
  const far = net.connect(server.address().port, '127.0.0.1');
  near.pipe(far).pipe(near);

  const request = client.request({ ':path': '/', ':method': 'POST' });
  request.on('end', () => console.log('end')).on('error', ({ code }) => console.log('stream', code));
  client.on('error', ({ code }) => console.log('session', code));
  await once(request, 'data');
  await sleep(20);
  near.resetAndDestroy();
  far.destroy();
  if (writes) request.write('more');
  await new Promise((resolve) => client.on('close', resolve));
  server.close();
  proxy.close();
}
