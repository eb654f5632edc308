// Starts server.mjs with a pool of the given size, and times bursts of 1, 2, 3… simultaneous requests.
//
//   node load.mjs RUNTIME [pool size] [most clients]
//
// Prints CSV: for each size of burst, the median time until its last answer, and that time in steps,
// where a step is the time of one request alone.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';

const ROUNDS = 7;

const [runtime, poolSize = '2', mostClients = '8'] = process.argv.slice(2);
if (!runtime || !(poolSize >= 1) || !(mostClients >= 1)) {
  console.error('usage: node load.mjs RUNTIME [pool size] [most clients]');
  process.exit(2);
}

const server = spawn(runtime, [join(import.meta.dirname, 'server.mjs')], {
  env: { ...process.env, UV_THREADPOOL_SIZE: poolSize },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const endedEarly = () => process.exit(1);
server.on('exit', endedEarly);
process.on('exit', () => server.kill());
const port = Number(await once(server.stdout, 'data'));

async function request() {
  const [response] = await once(get({ host: '127.0.0.1', port }), 'response');
  await response.toArray();
}

async function medianBurst(clients) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await Promise.all(Array.from({ length: clients }, request));
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

console.log('clients,milliseconds,steps');
let step;
for (let clients = 1; clients <= mostClients; clients++) {
  const time = await medianBurst(clients);
  step ??= time;
  console.log(`${clients},${time.toFixed(1)},${(time / step).toFixed(2)}`);
}
server.off('exit', endedEarly).kill();
