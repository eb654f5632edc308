// Seeded: one bit of a connection is flipped, and its bytes arrive in pieces of any size.
import assert from 'node:assert/strict';
import { Duplex } from 'node:stream';
import tls from 'node:tls';
import { identity, pem } from './support.mjs';

let seed = 1;
const below = (limit) => {
  seed = (seed * 48271) % 0x7fffffff;
  return seed % limit;
};

/** Two ends of a line. In the direction `side`, the byte at `place` is damaged. */
function line(side, place) {
  const ends = [0, 1].map((index) => {
    let sent = 0;
    const write = (given, _, done) => {
      const chunk = Buffer.from(given);
      if (index === side && place >= sent && place < sent + chunk.length) chunk[place - sent] ^= 1 << below(8);
      sent += chunk.length;
      const cut = below(chunk.length + 1);
      ends[1 - index].push(chunk.subarray(0, cut));
      setImmediate(() => done(void ends[1 - index].push(chunk.subarray(cut))));
    };
    return new Duplex({ read() {}, write });
  });
  return ends;
}

/** What the client got back, once the line is quiet. */
async function echoThrough(maxVersion, side, place) {
  const [near, far] = line(side, place);
  const server = new tls.TLSSocket(far, { isServer: true, secureContext, ALPNCallback: ({ protocols }) => protocols[0] });
  server.pipe(server);
  let echoed = '';
  const client = tls.connect({ socket: near, ca: pem('root'), maxVersion, ALPNProtocols: ['echo'], servername: 'localhost' });
  client.on('error', (error) => assert.match(error.code, /^[A-Z]/)).on('data', (chunk) => (echoed += chunk));
  client.write(message);
  for (let turn = 0; turn < 100 && echoed !== message; turn++) await new Promise(setImmediate);
  client.destroy();
  server.destroy();
  return echoed;
}

const secureContext = tls.createSecureContext(identity('server'));
const message = 'sixteen letters '.repeat(100);
for (const maxVersion of ['TLSv1.3', 'TLSv1.2']) {
  assert.equal(await echoThrough(maxVersion, 0, -1), message);
  let refused = 0;
  for (let round = 0; round < 60; round++) {
    const echoed = await echoThrough(maxVersion, round % 2, below(2000));
    assert.ok(echoed === '' || echoed === message, `round ${round} of ${maxVersion}`);
    refused += echoed === '';
  }
  assert.ok(refused > 40, 'nearly every bit is protected');
}
