// A TLSSocket that a program wraps around a connection, as for STARTTLS, closes if the peer leaves mid-handshake.
const { once } = require('node:events');
const net = require('node:net');
const tls = require('node:tls');
const { identity } = require('./fixtures/tls/pki.cjs');

async function abandon(label, options, leave, prepare) {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  leave(net.connect(server.address().port, '127.0.0.1').resume());
  const [plain] = await once(server, 'connection');
  const socket = new tls.TLSSocket(plain, options);
  const events = [];
  for (const name of ['secure', 'end', 'error']) socket.on(name, () => events.push(name));
  prepare?.(socket);
  await new Promise((resolve) => socket.on('close', resolve));
  await once(server.close(), 'close');
  console.log(label, events, plain.destroyed);
}

(async () => {
  const serving = { isServer: true, ...identity('good') };
  const leaveAtOnce = (peer) => peer.end();
  await abandon('no hello', serving, leaveAtOnce);
  await abandon('half a record', serving, (peer) => peer.end(Buffer.from([22, 3, 1, 0, 99, 1])));
  await abandon('untrusted server', serving, (peer) =>
    peer.on('connect', () => tls.connect({ socket: peer }).on('error', () => {})),
  );
  await abandon('a listener with an error', serving, leaveAtOnce, (socket) =>
    socket.on('end', () => socket.destroy(new Error('left'))),
  );
  await abandon('client', {}, (peer) => peer.once('data', () => peer.end()), (socket) => socket._start());
})();
