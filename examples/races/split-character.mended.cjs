// The socket's decoder keeps half a character until the rest comes.
const { connect, createServer } = require('node:net');

const server = createServer((socket) => {
  let text = '';
  socket.setEncoding('utf8');
  socket.on('data', (chunk) => {
    text += chunk;
  });
  socket.on('end', () => console.log(text));
  server.close();
}).listen(0, '127.0.0.1', () => {
  connect(server.address().port, '127.0.0.1').end('日本語のテキスト');
});
