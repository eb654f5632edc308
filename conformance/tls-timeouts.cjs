// A plain socket and the TLSSocket over it each keep their own timeout, and either can end a handshake that stalls.
const { once } = require('node:events');
const net = require('node:net');
const tls = require('node:tls');
const { identity, pem, serve } = require('./fixtures/tls/pki.cjs');

async function upgrade(server, timeout) {
  const plain = net.connect(server.address().port, '127.0.0.1');
  await once(plain, 'connect');
  plain.setTimeout(timeout);
  const secure = tls.connect({ socket: plain, servername: 'localhost', ca: pem('root') }).on('error', () => {});
  return { plain, secure };
}

const closed = (socket) => new Promise((resolve) => socket.on('close', resolve));

async function firstTimeout(label, { plain, secure }) {
  console.log(label, await Promise.race([once(plain, 'timeout').then(() => 'plain'), once(secure, 'timeout').then(() => 'secure')]));
  secure.destroy();
}

(async () => {
  const silent = net.createServer((peer) => peer.on('error', () => {}).resume());
  await once(silent.listen(0, '127.0.0.1').unref(), 'listening');
  await firstTimeout('set before a stalled handshake:', await upgrade(silent, 20));

  const quiet = await serve(identity('good'), (peer) => peer.resume());
  for (const [plainMs, secureMs] of [[0, 20], [60_000, 20], [20, 60_000], [20, 0]]) {
    const pair = await upgrade(quiet, 0);
    await once(pair.secure, 'secureConnect');
    pair.secure.setTimeout(secureMs);
    pair.plain.setTimeout(plainMs);
    await firstTimeout(`plain ${plainMs}, secure ${secureMs}:`, pair);
  }

  for (const method of ['end', 'destroySoon']) {
    const { secure } = await upgrade(silent, 0);
    await closed(secure.setTimeout(20, () => secure[method]()));
    console.log(`${method} at the timeout closes`);
  }
  const { secure } = await upgrade(silent, 0);
  secure.destroySoon();
  await closed(secure);
  console.log('destroySoon closes');
})();
