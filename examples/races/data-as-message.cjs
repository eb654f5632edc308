// One 'data' event is taken for one message, but TCP may split or join what was written.
const { connect, createServer } = require('node:net');

const handle = (message) => console.log(JSON.parse(message).command);

const server = createServer((socket) => {
  socket.on('data', (chunk) => handle(chunk.toString()));
  server.close();
}).listen(0, '127.0.0.1', () => {
  connect(server.address().port, '127.0.0.1').end('{"command":"deploy"}\n');
});
