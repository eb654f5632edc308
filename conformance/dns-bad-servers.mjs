// Refusals, silence and forged replies each give their own code, and a silent server is passed over.
import dgram from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { startServer } from './fixtures/dns-server.mjs';
const honest = { records: [[192, 0, 2, 1]] };
const replies = {
  'missing.test': { code: 3 },
  'empty.test': {},
  'broken.test': { code: 2 },
  'refused.test': { code: 5 },
  'forged.test': [{ hasWrongId: true, records: [[192, 0, 2, 66]] }, honest],
  'honest.test': honest,
};
const [server, silent] = [await startServer((name) => replies[name]), await startServer(() => undefined)];
const gone = dgram.createSocket('udp4').bind(0, '127.0.0.1');
await once(gone, 'listening');
const closed = `127.0.0.1:${gone.address().port}`;
gone.close();
async function ask(name, servers, cancel) {
  const resolver = new Resolver({ timeout: 300, tries: 1 });
  resolver.setServers(servers);
  const answer = resolver.resolve4(name).catch((error) => error.message);
  if (cancel) resolver.cancel();
  return answer;
}
console.log(await Promise.all([
  ...[...Object.keys(replies), 'silent.test', 'bad..name', 'hidden.onion'].map((name) => ask(name, [server])),
  ask('honest.test', [silent, server]),
  ask('honest.test', [closed]),
  ask('honest.test', [silent], true),
]));
