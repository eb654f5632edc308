// The compatibility API of node:http2 answering with a short text. Prints its port.
const server = require('node:http2')
  .createServer((request, response) => {
    response.setHeader('Content-Type', 'text/plain');
    response.end(`hello ${request.url}\n`);
  })
  .listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
