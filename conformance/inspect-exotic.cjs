// Objects whose state is internal, and the options that change how they are shown.
const { inspect } = require('node:util');

const bare = (error) => Object.assign(error, { stack: `${error.name}: ${error.message}\n    at here (file.js:1:1)` });
class Base {
  get area() {
    return 4;
  }
}
class Derived extends Base {
  static origin = 0;
}
class ParseFailure extends Error {}
const rejected = Promise.reject(7);
rejected.catch(() => {});
const revocable = Proxy.revocable({}, {});
revocable.revoke();

const values = [
  Derived, new Derived(), async function* walk() {}, Object.create(null), Object.prototype, Math,
  (function () { return arguments; })(1), Object('text'), Object(1n), Symbol('a\nb'), -0, 'it\'s "both" \u{d800}\x01',
  new ArrayBuffer(3), new DataView(new ArrayBuffer(2), 1), new Float32Array(2), Buffer.from('hi'),
  Promise.resolve({ a: 1 }), rejected, new Promise(() => {}), new WeakSet(), new WeakRef(Math),
  new Map([[1, 2]]).entries(), new Set('ab').values(), (function* () {})(), new Proxy({ a: 1 }, {}), revocable.proxy,
  Object.assign([1, , , 4], { extra: true }), Object.assign(/a/g, { note: 1 }), new Date(NaN),
  bare(new ParseFailure('bad', { cause: 'why' })), { nested: bare(new AggregateError([1], 'many')) },
  new AbortController(), new URLSearchParams('a=1'), new URL('http://u@h.test:81/p?q#f'),
];
for (const value of values) console.log(inspect(value));

console.log(inspect(new Derived(), { showHidden: true, getters: true }));
console.log(inspect(new Proxy([], {}), { showProxy: true }));
console.log(inspect({ b: [1234567.1234, 12345n], a: new Set([2, 1]) }, { sorted: true, numericSeparator: true }));
console.log(inspect({ a: { b: ['x'.repeat(70), 'y'.repeat(20)] } }, { compact: true }));
console.log(JSON.stringify(inspect([1, 'a', null, undefined, new Date(0), Base], { colors: true })));
console.log(inspect({ inner: { [inspect.custom]: (depth) => `two\nlines at ${depth}` } }));
console.log(Object.assign(new String('ab'), { 5: 'past the end', name: 1 }));
