// The core API of node:http2 answering with a short text. Prints its port.
const server = require('node:http2')
  .createServer()
  .on('stream', (stream, headers) => {
    stream.respond({ ':status': 200, 'content-type': 'text/plain' });
    stream.end(`hello ${headers[':path']}\n`);
  })
  .listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
