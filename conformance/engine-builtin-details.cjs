// The source of dynamic functions, symbols as weak keys, and the messages of common errors.
const made = new Function('a = () => "😀"', 'b', 'return [a, function inner() {}, class { m() {} }]');
console.log(`${made}`);
console.log(made().join('\n'));
console.log(`${(async function* () {}).constructor('yield 1')}`);

const key = Symbol('key');
const weak = new WeakMap([[key, 'kept']]);
for (let count = 0; count < 200; count++) weak.set(Symbol(), count);
console.log(weak.get(key), weak.has(Symbol('key')), new WeakSet([key]).has(key), new WeakRef(key).deref() === key, weak.delete(key));

const failures = [
  () => weak.set(Symbol.for('registered'), 1),
  () => new Map([1]),
  () => Map.prototype.get.call({}),
  () => [].map(),
  () => [].reduce(Math.max),
  () => new Array(-1),
  () => Object.keys(null),
  () => Object.create(1),
  () => Object.defineProperty(Object.freeze({ a: 1 }), 'a', { value: 2 }),
  () => Object.defineProperty(Object.freeze({}), 'a', { value: 2 }),
  () => `${Symbol()}`,
  () => `${Object.create(null)}`,
  () => 1n + 1,
  () => BigInt(1.5),
  () => BigInt('x'),
  () => decodeURIComponent('%'),
  () => String.fromCodePoint(-1),
  () => new Uint8Array(-1),
  () => new Uint16Array(new ArrayBuffer(4), 1),
  () => new Uint8Array(1).set([1, 2]),
  () => new Promise(1),
];
for (const fail of failures) {
  try {
    fail();
  } catch (error) {
    console.log(`${error}`);
  }
}
