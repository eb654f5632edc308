// A write to an HTTP/2 stream ends in the async context of its caller, not in that of the stream.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import http2 from 'node:http2';
import { Readable } from 'node:stream';

const storage = new AsyncLocalStorage();
const large = Buffer.alloc(200_000);
let seen;
const note = (what) => () => seen.add(`${what} ${storage.getStore()}`);

async function serve(title, event, handler, call = (client) => client.request()) {
  seen = new Set();
  const server = http2.createServer().on(event, (...args) => storage.run('handler', handler, ...args));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
  await once(client, 'connect');
  await once(call(client).resume(), 'close');
  client.close();
  await new Promise((resolve) => server.close(resolve));
  console.log(title, [...seen].sort());
}

for (const body of ['small', large]) {
  await serve('response.end', 'request', (_request, response) => response.end(body, note('callback')));
  await serve('stream.end', 'stream', (stream) => {
    stream.on('finish', note('finish')).on('close', note('close')).respond();
    stream.end(body);
  });
}

await serve('response.write', 'request', (_request, response) => {
  response.on('drain', note('drain')).on('drain', () => response.end());
  response.write(large, note('callback'));
});

await serve('pipe', 'request', (_request, response) => {
  const chunks = [large, large, large, large, null];
  const read = () => {
    note('read')();
    source.push(chunks.shift());
  };
  const source = new Readable({ read });
  source.pipe(response);
});

await serve(
  'client',
  'request',
  (request, response) => request.resume().on('end', () => response.end()),
  (client) => {
    const stream = storage.run('opener', () => client.request({ ':method': 'POST' }));
    stream.on('response', note('response')).on('finish', note('finish'));
    stream.once('drain', () => setImmediate(() => storage.run('ender', () => stream.end('last'))));
    storage.run('writer', () => stream.write(large, note('callback')));
    return stream;
  },
);
