// One client asks for reports without pause. Another pings at a steady rate, whatever the replies do.
import { Agent, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData as port } from 'node:worker_threads';

const DURATION_MS = 3000;
const PING_INTERVAL_MS = 10;

const agents = { '/report': new Agent({ keepAlive: true }), '/ping': new Agent({ keepAlive: true }) };

function timeRequest(path) {
  const start = performance.now();
  return new Promise((resolve, reject) => {
    const finish = () => resolve(performance.now() - start);
    get({ host: '127.0.0.1', port, path, agent: agents[path] }, (it) => it.resume().on('end', finish)).on(
      'error',
      reject,
    );
  });
}

await timeRequest('/report');
const end = performance.now() + DURATION_MS;

async function askForReports() {
  let count = 0;
  for (; performance.now() < end; count++) await timeRequest('/report');
  return count;
}

const reports = askForReports();
const pings = [];
while (performance.now() < end) {
  pings.push(timeRequest('/ping'));
  await sleep(PING_INTERVAL_MS);
}
const times = (await Promise.all(pings)).sort((a, b) => a - b);
parentPort.postMessage({ p99: times[Math.floor(times.length * 0.99)], reports: await reports });
