// Loads undici and makes one request, for which it compiles its HTTP parser.
const { createServer } = require('node:http');
const { Client } = require('undici');

const server = createServer((_, response) => response.end('hello')).listen(0, '127.0.0.1', async () => {
  const client = new Client(`http://127.0.0.1:${server.address().port}`);
  console.log(await (await client.request({ path: '/', method: 'GET' })).body.text());
  await client.close();
  server.close();
});
