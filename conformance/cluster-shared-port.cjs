// Two workers take turns on one port, and a third replaces the one that is killed.
const cluster = require('node:cluster');
const { once } = require('node:events');
const net = require('node:net');

async function start() {
  const [{ port }] = await once(cluster.fork(), 'listening');
  return port;
}

async function servedBy(port, count) {
  const ids = new Set();
  for (let i = 0; i < count; i++) for await (const id of net.connect(port, '127.0.0.1')) ids.add(`${id}`);
  return [...ids].sort();
}

if (cluster.isWorker) {
  net.createServer((socket) => socket.end(`${cluster.worker.id}`)).listen(0, '127.0.0.1');
} else {
  (async () => {
    const [port, second] = await Promise.all([start(), start()]);
    console.log(port === second, await servedBy(port, 4));
    const [victim] = Object.values(cluster.workers);
    victim.kill('SIGKILL');
    console.log(await once(victim, 'exit'), victim.exitedAfterDisconnect);
    console.log((await start()) === port, await servedBy(port, 4));
    cluster.disconnect(() => console.log(cluster.workers));
  })();
}
