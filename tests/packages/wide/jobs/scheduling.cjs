const { called, enter, sleep } = require('../support.cjs');

module.exports = {
  async 'lru-cache'({ LRUCache }) {
    const cache = new LRUCache({ max: 2, fetchMethod: async (key) => key * 2 });
    for (const key of [1, 2, 1, 3]) await cache.fetch(key);
    return [...cache];
  },
  'generic-pool'({ createPool }) {
    let made = 0;
    const pool = createPool({ create: async () => ({ id: ++made }), destroy: async () => {} }, { max: 2 });
    return Promise.all([1, 2, 3].map(() => pool.use(async ({ id }) => id)));
  },
  cron: ({ CronTime }) => new CronTime('30 9 * * 1', 'Europe/Paris').getNextDateFrom(new Date('2024-03-30'), 'Europe/Paris').toISO(),
  'node-schedule': ({ scheduleJob }) => new Promise((resolve) => scheduleJob('* * * * * *', (when) => resolve(when.getMilliseconds()))),
  async bottleneck(Bottleneck) {
    const [limiter, order] = [new Bottleneck({ maxConcurrent: 1 }), []];
    await Promise.all([1, 2, 3].map((n) => limiter.schedule(async () => (await sleep(4 - n), order.push(n)))));
    return order;
  },
  async: (async) => async.auto({ a: async () => 1, b: ['a', ({ a }, done) => async.mapLimit([a, 2, 3], 2, (n, next) => setImmediate(next, null, n * 2), done)] }),
  async bluebird(Bluebird) {
    Bluebird.config({ longStackTraces: true, asyncHooks: true });
    return [await Bluebird.map([1, 2], (n) => Bluebird.delay(1, n * 2)), await Bluebird.delay(1e5).timeout(1).catch(String)];
  },
  workerpool: ({ pool }) => Promise.all(['thread', 'process'].map((workerType) => pool({ workerType }).exec((a, b) => a + b, [1, 2]))),
  tinypool: ({ Tinypool }) => new Tinypool({ filename: `${enter({ 'w.mjs': 'export default ({ n }) => n * 2' })}/w.mjs`, minThreads: 1, maxThreads: 1 }).run({ n: 4 }),
  async 'jest-worker'({ Worker }) {
    const worker = new Worker(`${enter({ 'w.js': 'exports.double = (n) => n * 2' })}/w.js`, { numWorkers: 1 });
    return [await worker.double(4), await worker.end().then(() => 'ended')];
  },
  synckit: ({ createSyncFn }) => createSyncFn(`${enter({ 'w.cjs': "require('synckit').runAsWorker(async (n) => n * 2)" })}/w.cjs`)(4),
  async dataloader(DataLoader) {
    const batches = [];
    const loader = new DataLoader(async (keys) => (batches.push(keys), keys));
    await Promise.all([loader.load(1), Promise.resolve().then(() => loader.load(2)), called(setImmediate).then(() => loader.load(3))]);
    return batches;
  },
};
