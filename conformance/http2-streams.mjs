// The core API of node:http2: headers, bodies, push, files, settings, pings, resets and async context.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http2 from 'node:http2';
import { duplexPair } from 'node:stream';

const attempt = (title, action) => {
  try {
    console.log(title, action());
  } catch (error) {
    console.log(title, error.name, error.code, error.message);
  }
};
const digest = (chunks) => createHash('sha256').update(Buffer.concat(chunks)).digest('hex').slice(0, 12);
const large = Buffer.alloc(700_000, 'abcdefg');

const routes = {
  '/headers'(stream, headers) {
    const { ':authority': _, ...shown } = headers;
    console.log(shown);
    stream.additionalHeaders({ ':status': 103, link: '</a>' });
    stream.respond([':status', 201, 'Set-Cookie', 'a=1', 'x', 1, 'set-cookie', 'b=2', 'X', 2], { sendDate: false });
    stream.end();
  },
  '/echo': (stream) => stream.pipe(stream),
  '/large': (stream) => stream.end(large),
  '/text': (stream) => stream.end('é€😀'),
  '/reset': (stream) => stream.on('error', () => {}).close(http2.constants.NGHTTP2_REFUSED_STREAM),
  '/file': (stream) => stream.respondWithFile(import.meta.filename, {}, { offset: 3, length: 12 }),
  '/missing'(stream) {
    const onError = ({ code }) => stream.respond({ ':status': 404, code }, { endStream: true });
    stream.respondWithFile(`${import.meta.filename}.none`, {}, { onError });
  },
  '/push'(stream) {
    stream.pushStream({ ':path': '/pushed' }, (_error, pushed) => pushed.end('extra'));
    stream.end('main');
  },
};
const server = http2.createServer({ remoteCustomSettings: [77] });
server.on('stream', (stream, headers) => routes[headers[':path']](stream, headers));
await once(server.listen(0, '127.0.0.1'), 'listening');
const client = http2.connect(`http://127.0.0.1:${server.address().port}`, { settings: { customSettings: { 77: 5 } } });
const accepted = once(server, 'session');

async function get(path, session = client) {
  const stream = session.request({ ':path': path });
  const [headers] = await once(stream, 'response');
  return { headers, chunks: await stream.toArray() };
}

// Made before the connection is.
const storage = new AsyncLocalStorage();
const contexts = ['first', 'second'].map((name) =>
  storage.run(name, () => {
    const stream = client.request({ ':path': '/text' });
    return new Promise((resolve) => stream.on('data', (data) => resolve(`${storage.getStore()} ${data}`)));
  }),
);
console.log(await Promise.all(contexts));
const [session] = await accepted;
console.log(session.remoteSettings.customSettings, session.type, client.alpnProtocol, client.socket.remoteAddress);
attempt('socket', () => client.socket.write);

const first = client.request({
  ':path': '/headers',
  Cookie: ['a=1', 'b=2'],
  accept: ['x', 'y'],
  secret: 's',
  split: 'a\r\nb: c',
  [http2.sensitiveHeaders]: ['Secret'],
});
first.on('headers', (headers) => console.log('informed', headers[':status'], headers.link));
console.log(await once(first, 'response'));

for (const headers of [{ ':x': 1 }, { 'a b': 1 }, { upgrade: 'x' }, { te: 'gzip' }, { etag: [1, 2] }, { ':method': 'CONNECT' }]) {
  attempt('refused', () => client.request(headers));
}

const echo = client.request({ ':path': '/echo', ':method': 'POST' });
echo.write(large);
echo.end('ff00', 'hex');
console.log('echo', digest(await echo.toArray()) === digest([large, Buffer.of(255, 0)]));

// A stream that nobody reads holds up no other, and takes no more than its window and its buffer.
const stalled = client.request({ ':path': '/large' });
await once(stalled, 'response');
console.log('beside a stalled stream', digest((await get('/large')).chunks), stalled.readableLength <= 2 ** 17);
console.log('resumed', digest(await stalled.toArray()));

const reset = client.request({ ':path': '/reset' });
console.log((await once(reset, 'error'))[0].message, reset.rstCode);

const file = await get('/file');
console.log(file.headers['content-length'], `${file.chunks}` === fs.readFileSync(import.meta.filename, 'latin1').slice(3, 15));
console.log((await get('/missing')).headers.code);

const pushed = once(client, 'stream').then(async ([stream, headers]) => `${headers[':path']} ${await stream.toArray()}`);
console.log(`${(await get('/push')).chunks}`, await pushed);

session.altsvc('h2=":8000"', 'https://example.test/path');
console.log(await once(client, 'altsvc'));
console.log(await new Promise((resolve) => client.ping(Buffer.from('12345678'), (...args) => resolve(`${args[2]}`))));
console.log(await new Promise((resolve) => client.settings({ initialWindowSize: 9 }, (_, now) => resolve(now))));
console.log('through a window of 9', `${(await get('/file')).chunks.map((chunk) => chunk.length)}`.startsWith('9'));

const packed = http2.getPackedSettings({ enablePush: false, maxFrameSize: 20000, customSettings: { 99: 1 } });
console.log(packed.toString('hex'), http2.getUnpackedSettings(packed));
attempt('setting', () => http2.getPackedSettings({ maxFrameSize: 1 }));

const [near, far] = duplexPair();
server.emit('connection', far);
const piped = http2.connect('http://piped.test', { createConnection: () => near });
console.log('over a duplex', digest((await get('/large', piped)).chunks));
piped.destroy();

server.close();
await once(client, 'close');
attempt('closed', () => client.request());
