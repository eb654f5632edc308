// What a worker costs. Run it on each runtime and compare: `coil bench/workers.cjs`, `node bench/workers.cjs`.
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');

const STARTS = 30;
const IDLE_WORKERS = 20;
const ROUND_TRIPS = 20_000;
const CHURNED_WORKERS = Number(process.env.CHURN ?? 1000);

function spin(rounds) {
  let sum = 0;
  for (let i = 0; i < rounds; i++) sum = (sum * 31 + i) % 1_000_003;
  return sum;
}

const nextMessage = (worker) => new Promise((resolve) => worker.once('message', resolve));
const megabytes = () => process.memoryUsage.rss() / 2 ** 20;
const report = (name, figure, unit) => console.log(name.padEnd(28), figure.toFixed(2).padStart(10), unit);

async function readyWorker(job) {
  const worker = new Worker(__filename, { workerData: job });
  await nextMessage(worker);
  return worker;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function startUp() {
  const times = [];
  for (let i = 0; i < STARTS; i++) {
    const start = performance.now();
    const worker = await readyWorker('echo');
    times.push(performance.now() - start);
    await worker.terminate();
  }
  report('start to first message', times.sort((a, b) => a - b)[STARTS >> 1], 'ms');
}

async function idleMemory() {
  const before = megabytes();
  const workers = [];
  while (workers.length < IDLE_WORKERS) workers.push(await readyWorker('echo'));
  report('idle worker', (megabytes() - before) / IDLE_WORKERS, 'MB');
  await Promise.all(workers.map((worker) => worker.terminate()));
}

async function roundTrip() {
  const worker = await readyWorker('echo');
  const rally = (resolve) => {
    worker.on('message', ({ count }) =>
      count === ROUND_TRIPS ? resolve() : worker.postMessage({ count: count + 1 }),
    );
    worker.postMessage({ count: 1 });
  };
  report('round trip', ((await timed(() => new Promise(rally))) * 1000) / ROUND_TRIPS, 'µs');
  await worker.terminate();
}

async function speedUp() {
  const workers = [await readyWorker('spin'), await readyWorker('spin')];
  const ask = (worker, rounds) => {
    worker.postMessage(rounds);
    return nextMessage(worker);
  };
  let rounds = 100_000;
  while ((await timed(() => ask(workers[0], rounds))) < 300) rounds *= 2;
  const one = await timed(() => ask(workers[0], rounds * 2));
  const two = await timed(() => Promise.all(workers.map((worker) => ask(worker, rounds))));
  report('two workers against one', one / two, 'times');
  await Promise.all(workers.map((worker) => worker.terminate()));
}

async function churn() {
  const count = (folder) => require('node:fs').readdirSync(`/proc/self/${folder}`).length;
  const sample = async (workers) => {
    for (let i = 0; i < workers; i++) await (await readyWorker('echo')).terminate();
    return [megabytes(), count('task'), count('fd')];
  };
  const before = await sample(20);
  const after = await sample(CHURNED_WORKERS);
  for (const [index, unit] of ['MB', 'threads', 'descriptors'].entries()) {
    report(`growth after ${CHURNED_WORKERS} workers`, after[index] - before[index], unit);
  }
}

async function main() {
  for (const measure of [idleMemory, startUp, roundTrip, speedUp, churn]) await measure();
}

if (isMainThread) {
  main();
} else {
  parentPort.on('message', (message) =>
    parentPort.postMessage(workerData === 'spin' ? spin(message) : message),
  );
  parentPort.postMessage('ready');
}
