// The order of hook events for timers, ticks, promises and file requests, with ids counted from the first.
const asyncHooks = require('node:async_hooks');
const fs = require('node:fs');

const lines = [];
const names = new Map([[0, 'none'], [1, 'script']]);
const name = (id) => names.get(id) ?? 'earlier';
const note = (what) => lines.push(`${what} in ${name(asyncHooks.executionAsyncId())} from ${name(asyncHooks.triggerAsyncId())}`);
const objects = new Map();
const ended = [];

/** A promise ends when it is collected. After the first step, an end races with timers and the pool. */
function destroy(id) {
  if (name(id).startsWith('PROMISE')) return;
  ended.push(name(id));
  if (steps[0]?.name === 'timers') lines.push(`destroy ${name(id)}`);
}

const hook = asyncHooks.createHook({
  init(id, type, trigger, resource) {
    names.set(id, `${type}#${names.size - 1}`);
    objects.set(id, resource);
    lines.push(`init ${name(id)} from ${name(trigger)}, a ${resource.constructor.name}`);
  },
  before: (id) => lines.push(`before ${name(id)} ${asyncHooks.executionAsyncResource() === objects.get(id)}`),
  after: (id) => lines.push(`after ${name(id)}`),
  destroy,
  promiseResolve: (id) => lines.push(`resolve ${name(id)}`),
});

const steps = [
  function ticks(next) {
    process.nextTick(() => {
      note('tick');
      queueMicrotask(() => note('microtask'));
      setImmediate(next);
    });
  },
  function timers(next) {
    clearTimeout(setTimeout(() => {}, 1000));
    clearImmediate(setImmediate(() => {}));
    let count = 0;
    const interval = setInterval(() => {
      note('interval');
      if (++count < 2) return;
      clearInterval(interval);
      setImmediate(next);
    }, 1);
  },
  function refreshed(next) {
    let count = 0;
    const timer = setTimeout(() => setImmediate(count++ === 0 ? () => timer.refresh() : next), 1);
    lines.push(`its number is its id: ${objects.get(+timer) === timer}`);
  },
  async function promises(next) {
    await null;
    note('await');
    await new Promise((resolve) => setImmediate(resolve)).then(() => note('then'));
    setImmediate(next);
  },
  function files(next) {
    fs.readFile(__filename, () => {
      note('readFile');
      setImmediate(next);
    });
  },
  function own(next) {
    const resource = new asyncHooks.AsyncResource('Job', { triggerAsyncId: 1, requireManualDestroy: true });
    try {
      resource.runInAsyncScope(() => {
        note('scope');
        throw new Error('leaves the scope');
      });
    } catch {
      note('caught');
    }
    resource.emitDestroy();
    setImmediate(next);
  },
  function thrown(next) {
    process.once('uncaughtException', () => {
      note('uncaught');
      setImmediate(() => setImmediate(next));
    });
    process.nextTick(() => {
      throw new Error('from a tick');
    });
  },
];

function run() {
  const step = steps.shift();
  if (!step) return hook.disable();
  lines.push(`-- ${step.name}`);
  step(run);
}

note('top');
hook.enable();
run();
process.on('exit', () => {
  note('exit');
  console.log(lines.join('\n'));
  console.log(ended.sort().join(' '));
  console.log(asyncHooks.asyncWrapProviders.TCPWRAP, Object.isFrozen(asyncHooks.asyncWrapProviders));
});
