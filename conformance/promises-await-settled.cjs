// An await of a settled value keeps its place among other microtasks, whether or not any are waiting.
const log = [];
const odd = Promise.resolve('odd');
Object.defineProperty(odd, 'constructor', { get: () => log.push('constructor') && Promise });
const thenable = { then: (resolve) => resolve('thenable') };
async function inner(name) {
  log.push(await `${name} 1`);
  log.push(await `${name} 2`);
}
async function* items() {
  yield await 'item';
}
(async () => {
  await 0;
  process.nextTick(() => log.push('tick'));
  for (const value of [1, Promise.resolve(2), { plain: 3 }, odd, thenable, Promise.reject(4)]) {
    try {
      log.push(await value);
    } catch (reason) {
      log.push(`rejected ${reason}`);
    }
  }
  queueMicrotask(() => log.push('microtask'));
  log.push(await 'after the microtask');
  inner('a');
  log.push('called');
  await inner('b');
  [0].forEach(() => inner('c'));
  log.push('called natively');
  for await (const item of items()) log.push(item);
  setImmediate(() => console.log(log));
})();
