// Tools that read every member of a prototype leave later messages as they should be.
import { once } from 'node:events';
import http from 'node:http';

for (const name of ['headers', 'rawHeaders', 'headersDistinct', 'rawTrailers', '_readableState']) {
  Reflect.get(Object.create(http.IncomingMessage.prototype), name);
}
void http.IncomingMessage.prototype.rawHeaders;
const server = http.createServer((req, res) => res.end(JSON.stringify([req.headers.a, req.rawHeaders.slice(0, 2)])));
await once(server.listen(0, '127.0.0.1'), 'listening');
const request = http.get({ host: '127.0.0.1', port: server.address().port, headers: { A: 'b' }, agent: false });
const [response] = await once(request, 'response');
console.log((await response.toArray()).join(''));
server.close();
