// An agent queues past its limit and reuses sockets, and each response runs in its own request's context.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import http from 'node:http';

const storage = new AsyncLocalStorage();
let connections = 0;
const server = http.createServer((req, res) => {
  res.setHeader('Set-Cookie', ['a=1', 'b=2']).setHeader('ETag', ['first', 'second']).setHeader('Vary', ['A', 'B']);
  res.addTrailers({ Sum: req.url });
  req.pipe(res);
});
await once(server.on('connection', () => connections++).listen(0, '127.0.0.1'), 'listening');
const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });

const post = (name, headers) => new Promise((resolve) => storage.run(name, () => {
  const req = http.request({ host: '127.0.0.1', port: server.address().port, method: 'POST', path: `/${name}`, agent, headers });
  req.on('continue', () => console.log(`${name}: continue`)).on('close', resolve).end(`body of ${name}`);
  req.on('response', (res) => {
    console.log(`${name}: store ${storage.getStore()}, reused ${req.reusedSocket}`);
    let body = '';
    res.on('data', (chunk) => { body += chunk; }).on('end', () => console.log(`  ${body}`));
    res.on('end', () => console.log(' ', res.headers['set-cookie'], res.headers.etag, res.headers.vary, res.trailers));
  });
}));
await Promise.all([post('one'), post('two', { Expect: '100-continue' })]);
await post('three');
console.log(`${connections} connection, ${Object.values(agent.freeSockets).flat().length} idle`);
await once(server.close(), 'close');
console.log('the idle connection did not hold the server open');
