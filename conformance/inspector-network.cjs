// With `--experimental-network-inspection`, a session sees the program's requests and their bodies.
const { once } = require('node:events');
const { Session } = require('node:inspector/promises');

async function watch() {
  const server = require('node:http').createServer((request, response) => {
    response.setHeader('content-type', 'text/plain; charset=utf-8').end(`héllo ${request.url}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const session = new Session();
  session.connect();
  await session.post('Network.enable');
  session.on('Network.requestWillBeSent', ({ params: { request } }) => console.log(request.method, request.url.replace(origin, '')));
  session.on('Network.responseReceived', ({ params: { type, response } }) => console.log(type, response.status, response.mimeType));
  for (const start of [() => require('node:http').get(`${origin}/http`, (it) => it.resume()), () => fetch(`${origin}/fetch`).then((it) => it.text())]) {
    const finished = once(session, 'Network.loadingFinished');
    start();
    const [{ params: { requestId } }] = await finished;
    console.log(await session.post('Network.getResponseBody', { requestId }));
  }
  server.close();
}

if (process.argv[2]) watch();
else require('node:child_process').fork(__filename, ['child'], { execArgv: ['--experimental-network-inspection'] });
