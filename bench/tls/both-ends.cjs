// A client and a server in one process: verified full handshakes, and bulk transfer, for each second of CPU.
const { once } = require('node:events');
const { dial, outcome, serve } = require('../../conformance/fixtures/tls/pki.cjs');
const { options } = require('./server.cjs');

const HANDSHAKES = 1000;
const MEGABYTES = 500;

async function report(unit, count, work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  console.log(`${((count * 1e6) / (user + system)).toFixed(0)} ${unit} a second`);
}

async function flood(peer) {
  const chunk = Buffer.alloc(1 << 16);
  for (let i = 0; i < MEGABYTES * 16; i++) if (!peer.write(chunk)) await once(peer, 'drain');
  peer.end();
}

(async () => {
  const greeter = await serve(options);
  await report('handshakes', HANDSHAKES, async () => {
    for (let i = 0; i < HANDSHAKES; i++) {
      const said = await outcome(dial(greeter, { ecdhCurve: options.ecdhCurve }));
      if (said !== 'served') throw new Error(said);
    }
  });
  const source = await serve(options, flood);
  await report('MB', MEGABYTES, () => once(dial(source).resume(), 'end'));
})();
