// The three lists of what is open.
const { spawn } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');

const lines = [];
const classes = (objects) => objects.map((object) => object.constructor.name).sort();
function show(when) {
  const lists = [process.getActiveResourcesInfo().sort(), classes(process._getActiveHandles()), classes(process._getActiveRequests())];
  lines.push(`${when}: ${lists.map((list) => list.join(' ')).join(' | ')}`);
}

async function main() {
  show('at first');
  fs.stat('.', () => {});
  const timer = setTimeout(() => {}, 10_000);
  setImmediate(() => {});
  const stats = fs.promises.stat('.');
  show('requests and timers');
  await stats;
  await sleep(50);
  timer.unref();
  show('after them');

  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  const udp = dgram.createSocket('udp4');
  const child = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
  await sleep(1);
  show('handles');
  lines.push([server, client, accepted, udp, child].map((owner) => process._getActiveHandles().includes(owner)).join());
  server.unref();
  udp.unref();
  show('two unreferenced');

  const taken = net.createServer().listen(server.address().port, '127.0.0.1');
  const missing = spawn('/no/such/program');
  await Promise.all([once(taken, 'error'), once(missing, 'error')]);
  child.stdin.end();
  await once(child, 'close');
  for (const socket of [client, accepted]) socket.destroy();
  await sleep(20);
  show('closed or failed');
  console.log(lines.join('\n'));
}

main();
