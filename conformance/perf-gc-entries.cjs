// Entries of type `gc`: their shape, when they come, and that they keep nothing alive.
const { PerformanceObserver, constants } = require('node:perf_hooks');

require('node:v8').setFlagsFromString('--expose-gc');
const gc = require('node:vm').runInNewContext('gc');
const isForced = (entry) => entry.detail.flags === constants.NODE_PERFORMANCE_GC_FLAGS_FORCED;
const nextCheck = () => new Promise(setImmediate);

function observe(onEntries) {
  const observer = new PerformanceObserver((list) => onEntries(list.getEntries()));
  observer.observe({ entryTypes: ['gc'] });
  return observer;
}

async function shape() {
  let entry;
  const observer = observe((entries) => {
    entry ??= entries.find(isForced);
  });
  const before = performance.now();
  gc();
  const after = performance.now();
  while (!entry) await nextCheck();
  observer.disconnect();
  const { name, entryType, startTime, duration, detail } = entry;
  console.log(entry.constructor.name, name, entryType, detail, Object.keys(entry.toJSON()));
  console.log('within the call', startTime >= before, duration > 0, startTime + duration <= after);
  console.log('kept', performance.getEntriesByType('gc').length);
  process.removeAllListeners('warning').on('warning', ({ code, message }) => console.log(code, message));
  console.log(Object.keys(entry), entry.kind, entry.flags);
}

async function order() {
  const observer = observe((entries) => console.log('forced', entries.filter(isForced).length));
  setImmediate(() => {
    console.log('immediate before');
    setImmediate(() => console.log('next turn'));
  });
  gc();
  gc();
  setImmediate(() => console.log('immediate after'));
  process.nextTick(() => console.log('tick'));
  await nextCheck();
  await nextCheck();
  observer.disconnect();
}

async function disconnected() {
  const observer = observe(() => console.log('not reached'));
  gc();
  observer.disconnect();
  await nextCheck();
  await nextCheck();
}

async function unforced() {
  let isSeen = false;
  const observer = observe((entries) => {
    isSeen ||= !entries.every(isForced);
  });
  while (!isSeen) {
    for (let i = 0; i < 10_000; i++) {
      const cycle = { items: new Array(20) };
      cycle.items[0] = cycle;
    }
    await nextCheck();
  }
  observer.disconnect();
  console.log('garbage alone brings a collection');
}

(async () => {
  console.log(PerformanceObserver.supportedEntryTypes.includes('gc'));
  for (const step of [shape, order, disconnected, unforced]) {
    await nextCheck();
    await step();
  }
  process.on('beforeExit', () => {
    console.log('beforeExit');
    observe(() => console.log('not reached'));
    gc();
  });
})();
