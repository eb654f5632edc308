// Threads wake each other through shared memory, and terminate() ends a worker that waits or chains promises for ever.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
const cells = new Int32Array(new SharedArrayBuffer(12));
const start = (code) => new Worker(`const { parentPort, workerData: cells } = require('node:worker_threads'); parentPort.postMessage(0); ${code}`, { eval: true, workerData: cells });
const answered = Atomics.waitAsync(cells, 1, 0).value;
const relay = start('Atomics.wait(cells, 0, 0); Atomics.store(cells, 1, Atomics.load(cells, 0) + 1); Atomics.notify(cells, 1); Atomics.wait(cells, 2, 0);');
await once(relay, 'message');
Atomics.store(cells, 0, 41);
Atomics.notify(cells, 0);
console.log(await answered, cells[1], await relay.terminate());
const chain = start('(function again() { Promise.resolve().then(again); })()');
await once(chain, 'message');
console.log(await chain.terminate());
