// Web streams move to a worker and keep flowing, and locks are held across threads.
import { once } from 'node:events';
import { Worker, locks } from 'node:worker_threads';
const input = ReadableStream.from(['a', 'b']);
const { readable, writable } = new TransformStream();
const code = `
  const { locks, parentPort, workerData: { input, writable } } = require('node:worker_threads');
  parentPort.once('message', () => {});
  const upper = new TransformStream({ transform: (chunk, controller) => controller.enqueue(chunk.toUpperCase()) });
  locks.request('turn', { ifAvailable: true }, (lock) => parentPort.postMessage(lock));
  locks.request('turn', () => input.pipeThrough(upper).pipeTo(writable));`;
let worker;
await locks.request('turn', async () => {
  worker = new Worker(code, { eval: true, workerData: { input, writable }, transferList: [input, writable] });
  console.log(input.locked, await once(worker, 'message'));
});
console.log(await Array.fromAsync(readable));
await worker.terminate();
