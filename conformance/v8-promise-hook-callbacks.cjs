// What promise hooks are given, how several share an event, and what happens when one throws.
'use strict';
const { AsyncLocalStorage } = require('node:async_hooks');
const { promiseHooks } = require('node:v8');

console.log(Object.keys(promiseHooks));
for (const hook of [1, undefined, async function named() {}, async function* named() {}]) {
  try {
    promiseHooks.onSettled(hook);
  } catch (error) {
    console.log(error.code, error.message);
  }
}
promiseHooks.createHook()();

process.on('uncaughtException', (error, origin) => console.log(origin, error.message));

function arities() {
  const seen = [];
  const record = (name) =>
    function (...args) {
      seen.push(`${name} ${args.length} ${this}`);
    };
  const names = ['init', 'before', 'after', 'settled'];
  const stop = promiseHooks.createHook(Object.fromEntries(names.map((name) => [name, record(name)])));
  Promise.resolve().then();
  return () => {
    stop();
    console.log(seen);
  };
}

function oneThrows() {
  const stops = ['onInit', 'onSettled', 'onBefore', 'onAfter'].map((name, index) =>
    promiseHooks[name](() => {
      stops[index]();
      throw new Error(name);
    }),
  );
  Promise.resolve('the chain goes on').then(console.log);
  console.log('the caller goes on');
}

function severalThrow() {
  const stops = ['first', 'second', 'third'].map((name) =>
    promiseHooks.onInit(() => {
      console.log(name);
      for (const stop of stops) stop();
      if (name !== 'third') throw new Error(name);
    }),
  );
  Promise.resolve();
  Promise.resolve();
}

function storeInHooks() {
  const storage = new AsyncLocalStorage();
  const show = (name) => () => console.log(name, storage.getStore());
  const stop = promiseHooks.createHook({ before: show('before'), after: show('after') });
  const promise = Promise.resolve();
  storage.run('store', () => promise.then());
  return stop;
}

function asyncStack() {
  const stop = promiseHooks.onInit(() => {});
  async function inner() {
    await 1;
    console.log(new Error().stack.match(/async \w+/g));
  }
  async function middle() {
    await inner();
  }
  (async function outer() {
    await middle();
  })();
  return stop;
}

function exitInHook() {
  promiseHooks.onInit(() => process.exit(3));
  Promise.resolve();
  console.log('not reached');
}

const steps = [arities, oneThrows, severalThrow, storeInHooks, asyncStack, exitInHook];
(function runNext() {
  const finish = steps.shift()();
  setImmediate(() => {
    finish?.();
    runNext();
  });
})();
