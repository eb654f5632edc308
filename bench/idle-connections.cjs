// What idle connections cost a server, in memory and in CPU.
//
// Usage: RUNTIME bench/idle-connections.cjs [COUNT]
// A child process holds the clients' ends. Each process needs COUNT descriptors: see `ulimit -n`.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');

const IDLE_MS = 3000;
const count = Number(process.argv[2] ?? 10_000);

async function holdConnections(port) {
  for (let i = 0; i < count; i++) {
    const socket = net.connect(port, '127.0.0.1');
    socket.write('hello');
    await once(socket, 'data');
  }
  console.log('connected');
}

async function measure() {
  const server = net.createServer((socket) => socket.on('data', (chunk) => socket.write(chunk)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const emptyBytes = process.memoryUsage.rss();
  const clients = spawn(process.execPath, [__filename, count, server.address().port], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  clients.on('exit', (code) => code && process.exit(code));
  await once(clients.stdout, 'data');

  const before = process.cpuUsage();
  await sleep(IDLE_MS);
  const { user, system } = process.cpuUsage(before);
  const fullBytes = process.memoryUsage.rss();
  console.log(`${count} idle connections`);
  console.log(
    `memory: ${(fullBytes / 2 ** 20).toFixed(1)} MB in all, ${Math.round((fullBytes - emptyBytes) / count)} bytes for each`,
  );
  console.log(`CPU: ${((user + system) / 1000).toFixed(1)} ms in ${IDLE_MS} ms`);
  clients.kill();
  server.close();
}

if (process.argv[3]) holdConnections(Number(process.argv[3]));
else measure();
