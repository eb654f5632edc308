// A graceful shutdown lets a call in progress finish with its trailers, as gRPC needs, and refuses new calls.
const http2 = require('node:http2');

const server = http2.createServer().on('stream', (stream) => {
  stream.on('wantTrailers', () => stream.sendTrailers({ 'call-status': '0' }));
  stream.resume().on('end', () => {
    stream.respond({ ':status': 200 }, { waitForTrailers: true });
    stream.end('result');
  });
  stream.session.close();
  server.close();
});

server.listen(0, '127.0.0.1', () => {
  const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
  const call = client.request({ ':method': 'POST' });
  let body = '';
  call.write('question');
  client.once('goaway', (code, lastStream) => {
    console.log('goaway', code, lastStream);
    setImmediate(() => {
      try {
        client.request();
      } catch (error) {
        console.log('new call', error.code);
      }
      call.end();
    });
  });
  call.on('response', (headers) => console.log('response', headers[':status']));
  call.on('data', (part) => (body += part));
  call.on('trailers', (trailers) => console.log('trailers', trailers['call-status']));
  process.on('exit', () => console.log(body, call.rstCode, client.destroyed));
});
