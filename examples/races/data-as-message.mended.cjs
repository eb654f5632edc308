// A line feed ends a message, however its bytes arrive.
const { connect, createServer } = require('node:net');
const { createInterface } = require('node:readline');

const handle = (message) => console.log(JSON.parse(message).command);

const server = createServer((socket) => {
  createInterface({ input: socket }).on('line', handle);
  server.close();
}).listen(0, '127.0.0.1', () => {
  connect(server.address().port, '127.0.0.1').end('{"command":"deploy"}\n');
});
