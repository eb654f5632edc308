// 'timeout' comes once for each idle spell, closes nothing, and setTimeout(0) turns it off.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
const server = net.createServer((peer) => peer.resume()).listen(0, '127.0.0.1');
await once(server, 'listening');
const client = net.connect(server.address().port, '127.0.0.1');
await once(client, 'connect');
let timeouts = 0;
client.setTimeout(5).on('timeout', () => { timeouts += 1; });
for (const step of [() => {}, () => {}, () => client.write('x'), () => client.setTimeout(0).write('x')]) {
  step();
  await sleep(30);
  console.log(timeouts, client.readyState, client.timeout);
}
client.end();
server.close();
