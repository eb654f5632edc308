// The request and response objects of node:http2, and what its streams tell diagnostics channels.
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import http2 from 'node:http2';

const routes = {
  async '/upload'(request, response) {
    const body = (await request.toArray()).join('');
    console.log(request.method, request.httpVersion, request.socket.remoteAddress, request.trailers.sum, request.complete);
    response.setHeader('X-One', 1);
    response.appendHeader('x-one', 2);
    response.sendDate = false;
    response.writeHead(202, { 'x-two': 2 }).write(body);
    response.addTrailers({ size: body.length });
    response.end('!');
  },
  '/empty': (_request, response) => response.writeHead(204).end(),
  '/hints'(_request, response) {
    response.writeEarlyHints({ link: '</a.css>; rel=preload' });
    response.end('late');
  },
  '/endless'(request, response) {
    const events = [];
    for (const name of ['aborted', 'close']) request.on(name, () => events.push(`request ${name}`));
    for (const name of ['finish', 'close']) response.on(name, () => events.push(`response ${name}`));
    response.on('close', () => server.emit('abandoned', events, request.aborted));
    response.write('start');
  },
};
const server = http2.createServer((request, response) => routes[request.url](request, response));
await once(server.listen(0, '127.0.0.1'), 'listening');
const client = http2.connect(`http://127.0.0.1:${server.address().port}`);

async function show(stream) {
  stream.on('continue', () => console.log('continue'));
  stream.on('headers', (headers) => console.log('informed', headers[':status']));
  stream.on('trailers', (_trailers, _flags, raw) => console.log('trailers', raw));
  const [{ date, ...headers }, flags] = await once(stream, 'response');
  console.log(Object.entries(headers).join(' '), typeof date, flags, (await stream.toArray()).join(''));
}

const upload = client.request({ ':path': '/upload', ':method': 'PUT', expect: '100-continue' }, { waitForTrailers: true });
await show(upload.on('wantTrailers', () => upload.sendTrailers({ sum: 7 })).end('some text'));
await show(client.request({ ':path': '/empty' }));
await show(client.request({ ':path': '/hints' }));
await show(client.request({ ':path': '/hints', ':method': 'HEAD' }));
await show(client.request({ ':path': '/', expect: 'more' }));

const topics = [];
for (const topic of ['created', 'start', 'finish', 'close']) subscribe(`http2.client.stream.${topic}`, () => topics.push(topic));
const endless = client.request({ ':path': '/endless' });
await once(endless, 'data');
endless.close(http2.constants.NGHTTP2_CANCEL);
console.log(await once(server, 'abandoned'), topics);
client.close();
server.close();
