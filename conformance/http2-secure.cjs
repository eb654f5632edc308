// HTTP/2 over TLS: who gets which protocol, and the origins that a server claims.
const { once } = require('node:events');
const http2 = require('node:http2');
const https = require('node:https');
const { dial, identity, outcome, pem } = require('./fixtures/tls/pki.cjs');

async function serve(options) {
  const respond = (request, response) => response.end(`${request.httpVersion} ${request.socket.encrypted}`);
  const server = http2.createSecureServer({ ...identity('good'), ...options }, respond);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

(async () => {
  const trust = { ca: pem('root'), servername: 'localhost' };
  const both = await serve({ allowHTTP1: true, origins: ['https://other.test/path'] });
  const url = `https://127.0.0.1:${both.address().port}`;
  const client = http2.connect(url, trust);
  console.log(`${await client.request().toArray()}`, client.alpnProtocol, client.originSet.slice(1));
  const [response] = await once(https.get(url, trust), 'response');
  console.log(`${await response.toArray()}`);

  const doubter = http2.connect(url).on('error', (error) => console.log('session', error.code));
  const [error] = await once(doubter.request(), 'error');
  console.log('request', error.code, error.cause.code);
  await new Promise((resolve) => both.close(resolve));

  const strict = await serve({});
  console.log((await outcome(dial(strict))).split('\r\n')[0]);
  console.log(await outcome(dial(strict, { ALPNProtocols: ['http/1.1'] })));
  strict.close();
})();
