// Measures the p99 of a trivial endpoint while another client keeps asking for a slow one.
// Usage: coil compare.mjs blocking|stream|split|worker|cluster|addon
import cluster from 'node:cluster';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Worker } from 'node:worker_threads';
import { endpoints } from './endpoints.mjs';

const cure = process.argv[2] ?? 'blocking';

async function serve(report) {
  const server = createServer((request, response) =>
    request.url === '/report' ? report(response) : response.end('pong'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

async function serveFromProcesses(count) {
  const [[address]] = await Promise.all(
    Array.from({ length: count }, () => once(cluster.fork(), 'listening')),
  );
  return address.port;
}

if (cluster.isWorker) {
  await serve(endpoints.blocking);
} else {
  const port = await (cure === 'cluster' ? serveFromProcesses(2) : serve(endpoints[cure]));
  // The clients have a thread of their own, so that a blocked server does not stop their clocks.
  const [{ p99, reports }] = await once(
    new Worker(new URL('load.mjs', import.meta.url), { workerData: port }),
    'message',
  );
  console.log(`${cure}: p99 of /ping ${p99.toFixed(1)} ms, ${reports} reports served`);
  process.exit();
}
