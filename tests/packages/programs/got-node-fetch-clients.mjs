// got and node-fetch against a flaky service: retries, timeouts, compression, streams, forms and aborts.
import http from 'node:http';
import { text } from 'node:stream/consumers';
import zlib from 'node:zlib';
import FormData from 'form-data';
import got from 'got';
import nodeFetch from 'node-fetch';
import { originOf } from '../support/index.cjs';

let attempts = 0;
const server = http.createServer(async (request, response) => {
  const body = await text(request);
  if (request.url === '/flaky') response.writeHead(++attempts < 3 ? 503 : 200).end(`attempt ${attempts}`);
  if (request.url === '/packed') response.setHeader('content-encoding', 'br').end(zlib.brotliCompressSync('{"ok":true}'));
  if (request.url === '/moved') response.writeHead(307, { location: '/echo' }).end();
  if (request.url === '/echo') response.end(`${request.method} ${body}`);
});
const origin = await originOf(server);

console.log(await got(`${origin}/flaky`, { retry: { limit: 3, backoffLimit: 1, noise: 0 } }).text());
console.log(await got(`${origin}/packed`).json());
console.log(await got.post(`${origin}/moved`, { json: { a: 1 } }).text());
console.log(await text(got.stream(`${origin}/echo`)));
console.log(await got(`${origin}/never`, { timeout: { response: 50 }, retry: { limit: 0 } }).catch((error) => error.code));

const form = new FormData();
form.setBoundary('edge');
form.append('file', Buffer.from('contents'), 'a.txt');
console.log(JSON.stringify(await (await nodeFetch(`${origin}/echo`, { method: 'PUT', body: form })).text()));
console.log(await (await nodeFetch(`${origin}/packed`)).json());
console.log(await nodeFetch(`${origin}/never`, { signal: AbortSignal.timeout(50) }).catch((error) => error.name));
server.close();
server.closeAllConnections();
