// The parser's verdict on unusual framing, with and without insecureHTTPParser.
import http from 'node:http';
import { Duplex } from 'node:stream';
const withFields = (fields, body = '1\r\nx\r\n0\r\n\r\n') => `POST / HTTP/1.1\r\nHost: a\r\n${fields}\r\n\r\n${body}`;
const chunked = (body) => withFields('Transfer-Encoding: chunked', body);
const requests = [
  ...['chunked ', '\tchunked', 'gzip\t, chunked', 'chunked\t, chunked', '\r\n chunked'].map((value) => withFields(`Transfer-Encoding:${value}`)),
  ...['1\t', '1 1', '\r\n 1'].map((value) => withFields(`Content-Length:${value}`, 'x')),
  ...['Connection: close\t', 'Connection: x,\tclose ', 'X:\rY: b'].map((field) => withFields(field, '')),
  ...['1;=b\r\n', '1;\n', '1;(\r\n', '1;a="\\\x01"\r\n', '1\r', '1 1\r\n', '1 ;a\r\n'].map((line) => chunked(`${line}x\r\n0\r\n\r\n`)),
  ...['x0\r\n\r\n', 'x\r0\r\n\r\n', 'x\r\n0\r\n A: b\r\n\r\n'].map((rest) => chunked(`1\r\n${rest}`)),
  ...['GET http://a@@b/ HTTP/1.1\r\n', 'GET / RTSP/1.0\r\n', 'PUT / RTSP/1.0\r\n', 'SOURCE / ICE/1.0\r\n', 'GET / ICE/1.0\r\n',
    'GET / HTTP/1.1\r', 'GET / HTTP/1.1\r\n '].map((line) => `${line}Host: a\r\n\r\n`),
];
const verdict = (bytes, insecureHTTPParser) => new Promise((resolve) => {
  const socket = new Duplex({ read() {}, write: (chunk, encoding, done) => done() });
  const server = http.createServer({ insecureHTTPParser }, async (request, response) => {
    resolve(`"${await request.toArray()}" ${response.shouldKeepAlive ? 'keep-alive' : 'close'}`);
  });
  server.on('clientError', (error) => resolve(`${error.code} ${error.reason}`)).emit('connection', socket);
  socket.push(bytes, 'latin1');
});
for (const bytes of requests) {
  console.log(JSON.stringify(bytes.replace('POST / HTTP/1.1\r\nHost: a\r\n', '')));
  console.log(`  ${await verdict(bytes, false)}\n  ${await verdict(bytes, true)}`);
}
