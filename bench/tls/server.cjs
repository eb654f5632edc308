// An HTTPS server with a P-256 certificate. The curve is named, since each OpenSSL has its own first choice.
const https = require('node:https');
const { identity } = require('../../conformance/fixtures/tls/pki.cjs');

exports.options = { ...identity('good'), ecdhCurve: 'X25519' };

exports.serve = (options, headers) => {
  const server = https.createServer({ ...exports.options, ...options }, (request, response) => {
    response.writeHead(200, { 'Content-Type': 'application/json', ...headers });
    response.end(JSON.stringify({ path: request.url }));
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
};
