// The HTTP/2 servers that curl, nghttp and Chromium talk to.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import http2 from 'node:http2';
import createFastify from 'fastify';

const [clear, secure, fastify] = process.argv.slice(2).map(Number);
const identity = { key: fs.readFileSync('server.key'), cert: fs.readFileSync('server.pem') };
const PAGE = `<body><script>
  const calls = Array.from({ length: 20 }, () => fetch('/', { method: 'POST', body: 'x' }).then((it) => it.text()));
  Promise.all(calls).then((texts) => {
    const { nextHopProtocol } = performance.getEntriesByType('navigation')[0];
    document.body.textContent = nextHopProtocol + ': ' + texts.length + ' times ' + [...new Set(texts)];
  });
</script>`;

const routes = {
  async '/digest'(request, response) {
    const hash = createHash('sha256');
    for await (const chunk of request) hash.update(chunk);
    response.end(hash.digest('hex'));
  },
  async '/trailers'(request, response) {
    await request.toArray();
    response.setTrailer('seen', request.trailers.sum);
    response.end('body');
  },
  '/file': (request) => request.stream.respondWithFile('large.bin'),
  '/page': (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE),
  '/push'(_request, response) {
    response.createPushResponse({ ':path': '/pushed' }, (_error, pushed) => pushed.end('pushed text'));
    response.end();
  },
};
const describe = (request, response) => response.end(`HTTP/${request.httpVersion} ${request.method}`);
const respond = (request, response) => (routes[request.url] ?? describe)(request, response);

http2.createServer(respond).listen(clear, '127.0.0.1');
http2.createSecureServer({ ...identity, allowHTTP1: true }, respond).listen(secure, '127.0.0.1');
await createFastify({ http2: true, https: identity })
  .post('/', async (request) => ({ version: request.raw.httpVersion, got: request.body }))
  .listen({ port: fastify, host: '127.0.0.1' });
