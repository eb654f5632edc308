// Promise jobs run in the specification's order, also where the engine takes shortcuts.
const log = [];
let tick = Promise.resolve();
for (let i = 1; i <= 6; i++) tick = tick.then(() => log.push(`tick ${i}`));
(async () => { await 1; log.push('await value'); })();
(async () => { await Promise.resolve(); log.push('await promise'); })();
(async () => { await { then: (resolve) => resolve() }; log.push('await thenable'); })();
(async () => Promise.resolve())().then(() => log.push('return promise'));
class Sub extends Promise { constructor(run) { super(run); log.push('subclass'); } }
new Promise((resolve) => resolve(Sub.resolve())).then(() => log.push('follow subclass'));
const patched = Promise.resolve();
patched.then = (resolve) => { log.push('own then'); resolve(); };
new Promise((resolve) => resolve(patched)).then(() => log.push('follow patched'));
const cycle = Promise.resolve().then(() => cycle);
cycle.catch((error) => log.push(error.message));
Array.fromAsync([1, Promise.resolve(2)]).then((all) => tick.then(() => console.log(log.join('\n'), all.join())));
