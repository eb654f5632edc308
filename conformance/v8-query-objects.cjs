// v8.queryObjects counts what is alive, and so shows that unused diagnostics channels are collected.
const { Channel, channel, subscribe, unsubscribe } = require('node:diagnostics_channel');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { queryObjects } = require('node:v8');

process.on('warning', (warning) => console.log(warning.name, warning.message));
const summary = (Class) => queryObjects(Class, { format: 'summary' }).sort();

for (const args of [[], [{}], [Map, null], [Map, 'count'], [Map, { format: 'list' }]]) {
  try {
    queryObjects(...args);
  } catch (error) {
    console.log(error.code, error.message);
  }
}

class Animal {
  legs = { count: 4 };
}
console.log('none', queryObjects(Animal), summary(Animal), queryObjects(() => {}));

class Dog extends Animal {}
const kept = [new Animal(), new Dog(), Object.create(Dog.prototype)];
console.log('some', queryObjects(Animal, { format: 'count' }), summary(Animal), summary(Dog));

// Objects of every make are found.
for (const Base of [Array, Map, Error, Date, Uint8Array, RegExp, WeakSet, Function]) {
  class Derived extends Base {}
  kept.push(new Derived(), new Derived());
  console.log(Base.name, queryObjects(Derived));
}

class Hidden {}
kept.push(new Proxy({}, { getPrototypeOf: () => console.log('a trap ran') ?? Hidden.prototype }));
console.log('proxy', queryObjects(Hidden));

class Link {}
let last = new Link();
for (let count = 1; count < 2000; count++) last = Object.create(last);
console.log('chain', queryObjects(Link), last instanceof Link);

class Ring {
  self = this;
}
function makeGarbage() {
  for (let count = 0; count < 100; count++) new Ring();
}

function useChannels() {
  const listener = () => {};
  for (let count = 0; count < 100; count++) {
    subscribe(`brief ${count}`, listener);
    unsubscribe(`brief ${count}`, listener);
  }
  subscribe('heard', (message) => console.log('heard', message));
  kept.push(channel('held'));
}

async function main() {
  makeGarbage();
  await nextTurn();
  console.log('cycles', queryObjects(Ring));

  const before = queryObjects(Channel);
  useChannels();
  await nextTurn();
  console.log('few channels are left', queryObjects(Channel) - before <= 2);
  channel('heard').publish('still');
  console.log('same channel', channel('held') === kept.at(-1));
}
main();
