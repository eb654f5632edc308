// `fetch` and `WebSocket` go through a dispatcher, and without one they publish on undici's channels.
import { createHash } from 'node:crypto';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import http from 'node:http';
import { duplexPair } from 'node:stream';
import { gzipSync } from 'node:zlib';

const raw = (...texts) => texts.map((text) => Buffer.from(text));
const failure = (error) => `${error.name}: ${error.message} (${error.cause?.message})`;

const answers = {
  async '/echo'({ body }, handler) {
    handler.onHeaders(201, raw('Set-Cookie', 'a', 'set-cookie', 'b'), () => {}, 'Made');
    for await (const chunk of body) handler.onData(Buffer.from(chunk));
    handler.onComplete([]);
  },
  '/moved'(_options, handler) {
    handler.onHeaders(302, raw('location', '/zipped'), () => {}, 'Found');
    handler.onComplete([]);
  },
  '/zipped'(_options, handler) {
    handler.onHeaders(200, raw('content-encoding', 'gzip'), () => {}, 'OK');
    handler.onData(gzipSync('unzipped'));
    handler.onComplete([]);
  },
  '/refused': (_options, handler) => handler.onError(new Error('no route')),
  '/cancelled': (_options, handler) => handler.onError(Object.assign(new Error('no tunnel'), { name: 'AbortError' })),
  '/endless'(_options, handler) {
    let sent = 0;
    const pump = () => {
      while (sent++ < 1000 && handler.onData(Buffer.alloc(16384)));
    };
    handler.onHeaders(200, [], () => setImmediate(pump), 'OK');
    setTimeout(() => console.log('held back', sent < 100), 20);
  },
  '/socket'({ headers }, handler) {
    const [near, far] = duplexPair();
    const accept = createHash('sha1').update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
    handler.onUpgrade(101, raw('upgrade', 'websocket', 'connection', 'upgrade', 'sec-websocket-accept', accept), near);
    far.write(Buffer.of(0x81, 2, 0x68, 0x69));
  },
};
const abortions = new Map();
const dispatcher = {
  dispatch(options, handler) {
    const { 'sec-websocket-key': _, ...headers } = options.headers;
    console.log(options.method, options.origin, options.path, options.upgrade, Object.entries(headers).sort().join(' '));
    handler.onConnect((reason) => abortions.set(options.path, reason?.name));
    setImmediate(answers[options.path], options, handler);
    return true;
  },
};

const echoed = await fetch('http://mock.test/echo', { dispatcher, method: 'POST', body: 'text', headers: { 'X-A': '1' } });
console.log(echoed.status, echoed.statusText, echoed.headers.getSetCookie(), await echoed.text());
const moved = await fetch(new Request('https://mock.test/moved', { dispatcher }));
console.log(moved.url, moved.redirected, await moved.text());
console.log(await fetch('http://mock.test/refused', { dispatcher }).catch(failure));
console.log(await fetch('http://mock.test/cancelled', { dispatcher }).catch((error) => [failure(error), failure(error.cause)]));

const mock = {
  isMockActive: true,
  dispatch: ({ body }, handler) => handler.onError(new Error(Object.prototype.toString.call(body))),
};
for (const body of ['text', '', new FormData(), new Blob(['a']), Uint8Array.of(1), new Blob(['a']).stream()]) {
  console.log(await fetch('http://mock.test/', { dispatcher: mock, method: 'POST', body, duplex: 'half' }).catch(failure));
}

const stopper = new AbortController();
const endless = await fetch('http://mock.test/endless', { dispatcher, signal: stopper.signal });
await new Promise((resolve) => setTimeout(resolve, 40));
stopper.abort();
console.log(await endless.text().catch((error) => error.name), abortions.get('/endless'));

console.log((await once(new WebSocket('ws://mock.test/socket', { dispatcher }), 'message'))[0].data);

const server = http.createServer((request, response) => {
  if (request.url === '/cut') request.socket.destroy();
  else request.resume().on('end', () => response.setHeader('connection', 'close').end(request.headers.traceparent));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const requests = new Set();
const shown = {
  'request:create': ({ request }) => [request.addHeader('traceparent', '00-1').method, request.path, request.origin === origin, request.contentLength],
  'client:sendHeaders': ({ headers }) => [headers.split('\r\n').at(-2)],
  'client:connected': ({ connectParams }) => [connectParams.hostname],
  'request:bodySent': () => [],
  'request:headers': ({ response }) => [response.statusCode, response.statusText, `${response.headers[0]}`],
  'request:bodyChunkReceived': ({ chunk }) => [`${chunk}`],
  'request:trailers': ({ request, trailers }) => [request.completed, trailers],
  'request:error': ({ error }) => [error.code],
};
for (const [topic, show] of Object.entries(shown)) {
  subscribe(`undici:${topic}`, (message) => {
    if (message.request) requests.add(message.request);
    console.log(topic, ...show(message));
  });
}
subscribe('http.client.request.start', () => console.log('counted twice'));
console.log(await (await fetch(`${origin}/a?b`, { method: 'PUT', body: 'four' })).text());
console.log(await fetch(`${origin}/cut`).catch(failure), requests.size);
server.close();

globalThis[Symbol.for('undici.globalDispatcher.1')] = dispatcher;
console.log(await (await fetch('http://mock.test/zipped')).text());
