// A handler that throws reaches 'uncaughtException', and its response and later connections still work.
import { once } from 'node:events';
import http from 'node:http';

const server = http.createServer((req, res) => {
  if (req.url === '/throw') throw Object.assign(new Error('from the handler'), { res });
  res.end('fine');
});
process.on('uncaughtException', (error) => error.res.writeHead(500).end(error.message));
await once(server.listen(0, '127.0.0.1'), 'listening');
for (const path of ['/throw', '/', '/throw']) {
  const [res] = await once(http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false }), 'response');
  console.log(path, res.statusCode, (await res.toArray()).join(''));
}
server.close();
