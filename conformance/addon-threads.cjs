// Node-API's work on the pool and thread-safe functions, and the handles of libuv.
const { createHook, executionAsyncId } = require('node:async_hooks');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { compileAddon } = require('../examples/cures/build-addon.cjs');

/** The values that `start`'s callback gets, up to a zero. */
function gather(start) {
  const values = [];
  return new Promise((resolve) => start((value) => (value ? values.push(value) : resolve(values))));
}

async function main(path) {
  const addon = require(path);
  const types = new Map();
  const hook = createHook({ init: (id, type) => types.set(id, type) }).enable();
  const seen = (status) => [status, types.get(executionAsyncId())];
  console.log('work', await new Promise((done) => addon.work((it) => done(seen(it)), 0)));
  hook.disable();

  const busy = new Promise((done) => addon.work(done, 400));
  const cancelled = new Promise((done) => console.log('cancel', addon.work(done, 0, 1)));
  console.log('statuses', await Promise.all([cancelled, busy]));

  addon.work(() => {
    throw new Error('from complete');
  }, 0);
  console.log((await once(process, 'uncaughtException'))[0].message);

  const order = [];
  await new Promise((done) =>
    addon.stream(done, 3000, (item) => {
      order.push(item);
      process.nextTick(() => order.push('tick'));
    }),
  );
  console.log('stream', order.length, order.slice(0, 4), order.slice(-2));

  addon.stream(() => {}, 1, () => {
    throw new Error('swallowed');
  });
  console.log((await once(process, 'warning'))[0].code);

  console.log('uv work', await new Promise((done) => addon.uvWork(done, 7)));
  console.log('uv timer', await gather((callback) => addon.uvTimer(callback, 3)));
  console.log('uv poll', await gather((callback) => addon.uvPoll(callback, 4)));
  const turning = setInterval(() => {}, 1);
  console.log('uv check', await gather((callback) => addon.uvCheck(callback, 2)));
  clearInterval(turning);

  const source = `const addon = require(${JSON.stringify(path)});
    addon.work(() => {}, 50);
    addon.stream(() => {}, 1e9, () => require('node:worker_threads').parentPort.postMessage(0));`;
  const worker = new Worker(source, { eval: true });
  await once(worker, 'message');
  console.log('a worker with work in flight ends with', await worker.terminate());
}

if (process.argv[2]) {
  main(process.argv[2]);
} else {
  const addon = compileAddon(`${__dirname}/fixtures/addons/threads.c`);
  const options = { env: { ...process.env, UV_THREADPOOL_SIZE: '1' }, stdio: ['ignore', 'pipe', 'ignore'] };
  console.log(`${execFileSync(process.execPath, [__filename, addon], options)}`);
}
