// A promise job waits in the queue of the context whose function it calls.
const vm = require('node:vm');
const log = console.log;
const context = vm.createContext({ log, outer: Promise.resolve() }, { microtaskMode: 'afterEvaluate' });
const inner = vm.runInContext('outer.then(() => log("inner, at once")); Promise.resolve().then(log.bind(null, "outer function"))', context);
log('returned');
vm.runInContext('globalThis.later = async () => { await 0; log("inner, resumed") }', context);
context.later();
(async () => log('awaited', await inner))();
setTimeout(() => {
  log('draining');
  vm.runInContext('', context);
  log('drained');
}, 1);
