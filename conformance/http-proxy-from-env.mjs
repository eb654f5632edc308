// An agent with `proxyEnv` names the origin to the proxy, and NO_PROXY goes round it.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';

async function serve(name) {
  const server = http.createServer((req, res) => res.end(`${name} ${req.url} ${req.headers['proxy-authorization']}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
const [proxy, origin] = [await serve('proxy'), await serve('origin')];
const { port } = origin.address();
const address = `http://ann:p%40ss@127.0.0.1:${proxy.address().port}`;
for (const NO_PROXY of ['', '127.0.0.1', '127.0.0.0-127.0.0.9', `127.0.0.1:${port}`, '.example']) {
  const agent = new http.Agent({ proxyEnv: { HTTP_PROXY: address, NO_PROXY } });
  const [res] = await once(http.get(`http://127.0.0.1:${port}/a?b`, { agent }), 'response');
  console.log(`${NO_PROXY}: ${(await res.toArray()).join('')}`.replaceAll(port, 'PORT'));
}
proxy.on('connect', (_req, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
const [error] = await once(https.get(`https://127.0.0.1:${port}/`, { agent: new https.Agent({ proxyEnv: { https_proxy: address } }) }), 'error');
console.log(error.code, error.statusCode);
proxy.close();
origin.close();
