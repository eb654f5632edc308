// The figures about memory follow what the program does, and agree with one another.
const os = require('node:os');
const v8 = require('node:v8');
const vm = require('node:vm');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');

const MB = 2 ** 20;

v8.setFlagsFromString('--expose-gc');
const gc = vm.runInNewContext('gc');
v8.setFlagsFromString('--no-expose-gc');
console.log('gc in a later context:', vm.runInNewContext('typeof gc'));

gc();
const before = v8.getHeapStatistics();
const kept = [new ArrayBuffer(16 * MB), Array.from({ length: 50_000 }, (_, index) => ({ index }))];
const contexts = [vm.createContext(), vm.createContext()];
const after = v8.getHeapStatistics();
const grown = (name) => after[name] - before[name];
console.log('objects count:', grown('used_heap_size') > MB, after.used_heap_size <= after.total_heap_size);
console.log('buffers count apart:', grown('external_memory') >= 15 * MB, grown('used_heap_size') < 16 * MB);
console.log('new contexts:', grown('number_of_native_contexts'));
console.log('the limit is within the machine:', after.used_heap_size < after.heap_size_limit, after.heap_size_limit <= os.totalmem());

const { rss, heapUsed, heapTotal } = process.memoryUsage();
const spaces = v8.getHeapSpaceStatistics();
const isNear = (first, second) => Math.abs(first - second) < MB;
console.log('heapTotal:', heapUsed <= heapTotal, heapTotal <= rss, isNear(heapTotal, v8.getHeapStatistics().total_heap_size));
console.log('spaces add up:', isNear(spaces.reduce((sum, space) => sum + space.space_used_size, 0), heapUsed));

const code = 'globalThis.kept = new ArrayBuffer(32 << 20); require("worker_threads").parentPort.on("message", () => {}); require("worker_threads").parentPort.postMessage(1)';
const worker = new Worker(code, { eval: true });
once(worker, 'message').then(async () => {
  const figures = await worker.getHeapStatistics();
  console.log("the worker's own:", figures.external_memory >= 32 * MB, figures.number_of_native_contexts);
  await worker.terminate();
  console.log(kept.length + contexts.length);
});
