// The order of promise events. `3<2` is the init of promise 3 with parent 2, `(3` and `3)` are before and after,
// `3!` is settled, and `|` is the end of the synchronous part.
const { promiseHooks } = require('node:v8');
const vm = require('node:vm');

const numbers = new Map();
let events = [];
const note = (event) => void events.push(event);
const ignore = () => {};

function number(promise) {
  if (!numbers.has(promise)) numbers.set(promise, numbers.size + 1);
  return numbers.get(promise);
}

const listen = () =>
  promiseHooks.createHook({
    init: (promise, parent) => note(`${number(promise)}<${parent === undefined ? '' : number(parent)}`),
    before: (promise) => note(`(${number(promise)}`),
    after: (promise) => note(`${number(promise)})`),
    settled: (promise) => note(`${number(promise)}!`),
  });

class Subclass extends Promise {}

async function* count() {
  note('start');
  try {
    yield 1;
    await 2;
    return 3;
  } finally {
    note('finally');
  }
}

const thenable = {
  then(resolve) {
    note('then');
    resolve();
  },
};

const heardThroughout = {
  constructor: () =>
    new Promise((resolve) => {
      note('executor');
      resolve();
      resolve();
    }),
  'constructor that throws': () => new Promise(() => null.missing).catch(ignore),
  then: () => Promise.resolve().then(note.bind(null, 'handler')).then().catch(ignore),
  reject: () => Promise.reject().then(ignore).catch(note.bind(null, 'handler')),
  finally: () => Promise.resolve().finally(note.bind(null, 'handler')),
  subclass: () => Subclass.reject().then(ignore).catch(note.bind(null, 'handler')),
  'resolved with a promise': () => Promise.resolve().then(() => Promise.resolve()),
  'resolved with a rejected promise': () => new Promise((resolve) => resolve(Promise.reject())).catch(ignore),
  'resolved with itself'() {
    const { promise, resolve } = Promise.withResolvers();
    resolve(promise);
    promise.catch(ignore);
  },
  thenable: () => Promise.resolve(thenable),
  'thenable that throws': () => Promise.resolve({ then: () => null.missing }).catch(ignore),
  'getter of then': () => Promise.resolve(Object.defineProperty({}, 'then', { get: () => note('get') })),
  all: () => Promise.all([1, Promise.resolve()]),
  allSettled: () => Promise.allSettled([1, Promise.reject()]),
  any: () => Promise.any([Promise.reject(), 1]),
  race: () => Promise.race([1, 2]),
  try: () => Promise.try(note, 'body'),
  'async function': async () => note('body'),
  'async function that throws': () => (async () => null.missing)().catch(ignore),
  'async function that returns a promise': async () => Promise.resolve(),
  async 'await values'() {
    await 1;
    note('resumed');
    await {};
  },
  'await a promise': async () => note(await Promise.resolve('resumed')),
  async 'await a rejection'() {
    try {
      await Promise.reject();
    } catch {
      note('caught');
    }
  },
  'await a subclass': async () => note(await Subclass.resolve('resumed')),
  'await a thenable': async () => await thenable,
  async 'await using'() {
    await using _resource = { [Symbol.asyncDispose]: async () => note('dispose') };
  },
  generator() {
    const generator = count();
    for (let i = 0; i < 3; i++) generator.next();
  },
  'return before the start': () => count().return(1),
  'return of a promise': () => count().return(Promise.resolve()),
  'return at a yield'() {
    const generator = count();
    generator.next();
    generator.return(1);
  },
  'throw at a yield'() {
    const generator = count();
    generator.next();
    generator.throw(1).catch(ignore);
  },
  'yield*'() {
    const generator = (async function* () {
      yield* count();
    })();
    generator.next();
    generator.next();
  },
  async 'for await of an array'() {
    for await (const item of ['one', Promise.resolve('two')]) note(item);
  },
  async 'break from an array'() {
    for await (const _ of [1]) break;
  },
  async 'break from a generator'() {
    for await (const _ of count()) break;
  },
  fromAsync: () => Array.fromAsync([1]),
  'another context': () => vm.runInNewContext('Promise.resolve().then(() => {}); (async () => await 1)()'),
  'await from another context': async () => await vm.runInNewContext('Promise.resolve()'),
  queueMicrotask: () => queueMicrotask(() => note('task')),
  'loading a builtin': () => require('node:querystring'),
};

let stop;
const start = () => {
  stop = listen();
};

const heardInPart = {
  'off in a handler'() {
    start();
    Promise.resolve().then(() => stop());
  },
  'on in a handler': () => Promise.resolve().then(start),
  'on in a thenable': () => Promise.resolve({ then: (resolve) => resolve(start()) }),
  async 'on between awaits'() {
    await 1;
    start();
    await 2;
  },
  async 'off between awaits'() {
    start();
    await 1;
    stop();
    await 2;
  },
  'on while jobs wait'() {
    Promise.resolve().then(ignore);
    count().next();
    Promise.all([1]);
    start();
  },
  'on while one promise follows another'() {
    const { promise, resolve } = Promise.withResolvers();
    new Promise((follow) => follow(promise));
    queueMicrotask(() => resolve(start()));
  },
  async 'only before'() {
    stop = promiseHooks.onBefore((promise) => note(`(${number(promise)}`));
    await 1;
  },
  // Last, since V8 gives up some shortcuts for good once a promise has its own `constructor`.
  'a species that is no promise'() {
    start();
    const promise = Promise.resolve();
    function Other(executor) {
      executor(() => note('resolve'), ignore);
    }
    promise.constructor = { [Symbol.species]: Other };
    promise.then(() => note('handler'));
  },
};

const cases = [
  ...Object.entries(heardThroughout).map(([name, run]) => [name, () => run(start())]),
  ...Object.entries(heardInPart),
];

(function runNext() {
  if (cases.length === 0) return;
  const [name, run] = cases.shift();
  events = [];
  numbers.clear();
  run();
  note('|');
  setImmediate(() => {
    stop();
    console.log(`${name}: ${events.join(' ')}`);
    runNext();
  });
})();
