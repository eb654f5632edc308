// What packages read from a TLSSocket beyond its documented API.
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair, PassThrough } = require('node:stream');
const tls = require('node:tls');
const { identity, pem, serve } = require('./fixtures/tls/pki.cjs');

(async () => {
  const { constructor: JSStreamSocket } = new tls.TLSSocket(new PassThrough())._handle._parentWrap;
  console.log(JSStreamSocket.name, JSStreamSocket.prototype instanceof net.Socket);

  const [near, far] = duplexPair();
  const wrapped = new JSStreamSocket(near);
  far.on('data', (chunk) => far.write(`${chunk}`.toUpperCase()));
  wrapped.write('plain');
  console.log(`${(await once(wrapped, 'data'))[0]}`, wrapped.stream === near);

  const [left, right] = duplexPair();
  new tls.TLSSocket(new JSStreamSocket(right), { isServer: true, ...identity('good') }).end('over a wrapped stream');
  console.log(`${(await once(tls.connect({ socket: left, ca: pem('root') }), 'data'))[0]}`);

  // This is how database drivers upgrade a connection.
  const server = await serve(identity('good'));
  for (const ca of [pem('root'), pem('mail-root')]) {
    const plain = net.connect(server.address().port, '127.0.0.1');
    await once(plain, 'connect');
    const secureContext = tls.createSecureContext();
    secureContext.context.addCACert(ca);
    const socket = new tls.TLSSocket(plain, { secureContext });
    socket.setServername('localhost');
    socket._start();
    await once(socket, 'secure');
    console.log(socket.ssl.verifyError()?.code, socket.servername, socket._handle._parentWrap === plain);
    socket.destroy();
  }
})();
