// The servers that curl and openssl talk to.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import tls from 'node:tls';

const identity = { key: fs.readFileSync('server.key'), cert: fs.readFileSync('server.pem') };
const sharedKeys = new Map([['visitor', Buffer.from('0123456789abcdef'.repeat(2), 'hex')]]);

async function respond(request, response) {
  const { socket } = request;
  socket.served = (socket.served ?? 0) + 1;
  if (request.url === '/digest') {
    const hash = createHash('sha256');
    for await (const chunk of request) hash.update(chunk);
    response.end(hash.digest('hex'));
  } else {
    const visitor = socket.authorized ? socket.getPeerCertificate().subject.CN : 'anybody';
    response.end(`request ${socket.served} on this connection, from ${visitor}\n`);
  }
}

function describe(socket) {
  const facts = [socket.getProtocol(), socket.servername, socket.alpnProtocol, socket.isSessionReused() ? 'reused' : 'new'];
  socket.on('error', () => {}).end(`${facts.join(' ')}\n`);
}

[
  http.createServer(respond),
  https.createServer(identity, respond),
  https.createServer({ ...identity, ca: fs.readFileSync('ca.pem'), requestCert: true }, respond),
  tls.createServer({ ...identity, ALPNProtocols: ['first', 'second'] }, describe),
  tls.createServer({ ciphers: 'PSK+HIGH:TLS_AES_128_GCM_SHA256', pskCallback: (_, name) => sharedKeys.get(name) }, describe),
].forEach((server, i) => server.listen(process.argv[2 + i], '127.0.0.1'));
