// Threads count time from one origin, so that their readings can be compared.
const { isMainThread, parentPort, Worker, workerData } = require('node:worker_threads');

const read = () => ({ origin: performance.timeOrigin, now: performance.now(), uptime: process.uptime() });

function compareWithWorker(depth) {
  const before = read();
  new Worker(__filename, { workerData: depth }).on('message', ({ origin, now, uptime, mark, lines }) => {
    const after = read();
    const isBetween = (time) => before.now <= time && time <= after.now;
    const line = [depth, origin === before.origin, isBetween(now), isBetween(mark), uptime >= before.uptime];
    finish([...lines, line]);
  });
}

function finish(lines) {
  if (isMainThread) console.log(lines);
  else parentPort.postMessage({ ...read(), mark: performance.mark('end').startTime, lines });
}

if (isMainThread) setTimeout(compareWithWorker, 300, 1);
else if (workerData === 1) compareWithWorker(2);
else finish([]);
