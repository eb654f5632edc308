// Node-API's values, properties, calls and classes.
const util = require('node:util');
const { buildAddon } = require('../examples/cures/build-addon.cjs');

process.env.FOR_ADDON = 'set before loading';
const addon = buildAddon(`${__dirname}/fixtures/addons/values.c`);

function show(label, action) {
  try {
    console.log(label, action());
  } catch (error) {
    console.log(label, 'throws', error.name, error.code ?? '', error.message);
  }
}

show('version', () => process.versions.napi);
show('variable', addon.variable);
process.env.FOR_ADDON = 'set later';
show('variable', addon.variable);
delete process.env.FOR_ADDON;
show('variable', addon.variable);
show('types', () => [undefined, null, true, 1, '', Symbol(), {}, show, addon.external(), 1n].map(addon.typeOf).join());
show('int32', () => [1.9, -1.9, 2 ** 31, 2 ** 32 + 5, -(2 ** 53), 1e300, NaN, Infinity].map(addon.int32).join());
show('int64', () => [2 ** 53, -1.5, 1e30, -1e30, NaN, Infinity].map(addon.int64).join());
show('not a number', () => addon.int32('1'));
show('words', () => [0n, 5n, -(2n ** 64n), 2n ** 130n + 7n].map(addon.negate));
show('utf8', () => [1, 2, 3, 4, 7, 11].map((size) => addon.utf8('aé€😀', size)));
show('lone surrogate', () => addon.utf8('\ud800', 8));
show('latin1', () => [1, 3, 9].map((size) => addon.latin1('aéÿ', size)));
show('utf16', () => [1, 3, 9].map((size) => addon.utf16('a€😀', size)));
show('not a string', () => addon.utf8(1, 8));
show('coerced', () => addon.toNumber({ valueOf: () => '12' }));
show('not coerced', () => addon.toNumber(Symbol()));

show('get', () => [addon.get({ a: 1 }, 'a'), addon.get('text', 'length'), addon.get([7], 0)]);
show('get of null', () => addon.get(null, 'a'));
show('delete', () => [addon.drop({ a: 1 }, 'a'), addon.drop(Object.freeze({ a: 1 }), 'a')]);
const parent = { __proto__: null, inherited: 1, hidden: 1 };
const child = Object.defineProperties({ __proto__: parent, b: 1, 3: 1, [Symbol('s')]: 1 }, { hidden: { value: 1 } });
for (const options of [[0, 2, 1], [1, 0, 0], [1, 1, 0], [1, 8, 0], [0, 18, 0]]) {
  show(`keys ${options}`, () => addon.keys(child, ...options));
}
show('script', () => addon.run('var fromAddon = 6; fromAddon * 7') + globalThis.fromAddon);

const { receiver } = addon;
show('receivers', () => [addon.receiver() === addon, receiver() === globalThis, receiver.call(5)]);
show('constructed', () => new receiver() instanceof receiver);
show('call', () => addon.call(function (...args) { return [this, args]; }, child.b, 'x', 'y'));
show('caught', () => addon.catchFrom(() => { throw { first: true }; }));
show('thrown', () => addon.throwCoded('ignored'));
const recurse = () => addon.call(recurse);
show('overflow', recurse);

const external = addon.external();
show('external', () => [util.inspect(external).replace(/ [0-9a-f]+/, ' ADDRESS'), util.types.isExternal(external), util.types.isExternal({}), typeof external]);
show('external is bare', () => [Object.getPrototypeOf(external), Object.isExtensible(external)]);
show('externals are equal', () => [external, addon.external()].map((it) => util.isDeepStrictEqual(external, it)));
const tagged = addon.tag(Object.freeze({}), 9);
show('tags', () => [addon.hasTag(tagged, 9), addon.hasTag(tagged, 8), addon.hasTag({}, 9)]);
show('second tag', () => addon.tag(tagged, 8));

const buffer = new ArrayBuffer(8);
show('view', () => [addon.countUp(addon.view(4, buffer, 2, 2)) === buffer, new Uint16Array(buffer)]);
show('shared', () => new Uint16Array(addon.countUp(new Uint16Array(new SharedArrayBuffer(6), 2))));
show('misaligned', () => addon.view(4, buffer, 1, 1));
show('too long', () => addon.view(4, buffer, 2, 4));
show('detached', () => addon.detach(buffer).detached);
show('scopes', () => [addon.fromClosedScope(), addon.escaped()]);

const Counter = addon.defineClass('steps');
class Derived extends Counter {}
const counter = new Derived();
show('class', () => [Counter, counter, counter.add2(), counter.add2(), counter.count, Counter()]);
show('members', () => Object.getOwnPropertyDescriptor(Counter.prototype, 'add2'));
show('another class', () => counter.add2.call(new (addon.defineClass(0))()));
show('not wrapped', () => Counter.prototype.count);
