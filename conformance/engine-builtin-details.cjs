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

for (const number of [0, 25, -2.5, 9.5, 0.125, 1.005, 1e-6, 1e21, 5e-324]) {
  console.log([1, 2, 5].flatMap((digits) => [number.toPrecision(digits), number.toExponential(digits - 1)]).join(' '));
}
console.log([Number('+inf'), Number('0x+1'), Number.parseInt('123456789012345678901234567890')].join());

const view = new DataView(new ArrayBuffer(1));
const matches = 'aa'.matchAll(/a/g);
const { exec } = RegExp.prototype;
RegExp.prototype.exec = function (text) {
  matches.touched = true;
  return exec.call(this, text);
};
console.log([[...matches].length, view.getInt8({ valueOf: () => (view.touched = 0) }), 'a'.at(-(2 ** 63)), [1].at(-1e300)].join());
try {
  new ArrayBuffer(1).transfer(2 ** 52);
} catch (error) {
  console.log(error.name);
}

const shrinking = new ArrayBuffer(16, { maxByteLength: 16 });
try {
  Atomics.store(new Uint8Array(shrinking), 8, { valueOf: () => shrinking.resize(0) ?? 1 });
} catch {
  console.log('a buffer that shrinks during Atomics.store is an error');
}

for (const { constructor } of [function* () {}, async () => {}, async function* () {}]) {
  const { writable } = Object.getOwnPropertyDescriptor(constructor.prototype, 'constructor');
  console.log(constructor.name, Object.getPrototypeOf(constructor) === Function, writable);
}
