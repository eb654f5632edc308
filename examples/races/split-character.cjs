// Each chunk is decoded alone, so a character that two reads share is destroyed.
const { connect, createServer } = require('node:net');

const server = createServer((socket) => {
  let text = '';
  socket.on('data', (chunk) => {
    text += chunk;
  });
  socket.on('end', () => console.log(text));
  server.close();
}).listen(0, '127.0.0.1', () => {
  connect(server.address().port, '127.0.0.1').end('日本語のテキスト');
});
