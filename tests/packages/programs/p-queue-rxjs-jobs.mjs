// Jobs by priority with p-queue, a limit on concurrency with p-limit, and an RxJS pipeline over an emitter.
import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import PQueue from 'p-queue';
import { bufferCount, concatMap, defer, fromEvent, lastValueFrom, retry, takeUntil, toArray } from 'rxjs';

const queue = new PQueue({ concurrency: 1, autoStart: false });
for (const [name, priority] of [['low', 0], ['urgent', 9], ['normal', 5]]) queue.add(() => console.log(name), { priority });
const stuck = queue.add(() => new Promise(() => {}), { timeout: 10 }).catch((error) => error.name);
await queue.start().onIdle();
console.log(await stuck);

const limit = pLimit(2);
console.log(await Promise.all([1, 2, 3, 4, 5].map((job) => limit(async () => {
  await nextTurn();
  return `${job}: ${limit.pendingCount} waiting`;
}))));

const sensor = new EventEmitter();
let calls = 0;
const save = (batch) => defer(async () => (++calls % 2 ? Promise.reject(new Error('busy')) : batch.join('+'))).pipe(retry(1));
const saved = lastValueFrom(fromEvent(sensor, 'reading').pipe(takeUntil(fromEvent(sensor, 'end')), bufferCount(2), concatMap(save), toArray()));
for (const reading of [1, 2, 3, 4, 5]) sensor.emit('reading', reading);
sensor.emit('end');
console.log(await saved, calls);
