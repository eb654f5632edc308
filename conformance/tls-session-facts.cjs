// What the two ends of a TLS connection report, and the errors of one that is refused.
// The key in `fixtures/tls` was made for this program, and protects nothing.
const { once } = require('node:events');
const fs = require('node:fs');
const https = require('node:https');
const tls = require('node:tls');

const [ca, cert, key] = ['authority.pem', 'localhost.pem', 'localhost.key'].map((name) => fs.readFileSync(`${__dirname}/fixtures/tls/${name}`));

(async () => {
  const server = https.createServer({ cert, key }, (request, response) => {
    const { encrypted, servername, alpnProtocol } = request.socket;
    response.end(JSON.stringify({ encrypted, servername, alpnProtocol }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const place = { host: '127.0.0.1', port: server.address().port, servername: 'localhost' };

  for (const maxVersion of ['TLSv1.3', 'TLSv1.2']) {
    const socket = tls.connect({ ...place, ca, maxVersion, ALPNProtocols: ['other', 'http/1.1'] });
    await once(socket, 'secureConnect');
    const { subject, issuer, subjectaltname, serialNumber, fingerprint256, valid_to } = socket.getPeerCertificate();
    console.log(socket.getProtocol(), socket.authorized, socket.alpnProtocol);
    console.log(JSON.stringify({ subject, issuer, subjectaltname, serialNumber, fingerprint256, valid_to }));
    socket.write('GET / HTTP/1.0\r\n\r\n');
    console.log((await socket.toArray()).join('').split('\r\n').at(-1));
  }
  for (const options of [{}, { ca, servername: 'other.test' }]) {
    const [error] = await once(https.get({ ...place, ...options, agent: false }), 'error');
    console.log(error.code);
  }
  const lax = tls.connect({ ...place, rejectUnauthorized: false });
  await once(lax, 'secureConnect');
  console.log(lax.authorized, lax.authorizationError);
  lax.destroy();
  server.close();
})();
