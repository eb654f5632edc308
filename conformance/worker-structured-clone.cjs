// A clone keeps types, identity and cycles; what cannot be cloned is refused, and then nothing is transferred.
const { markAsUncloneable, markAsUntransferable } = require('node:worker_threads');
const attempt = (...args) => { try { return structuredClone(...args); } catch (error) { return `${error.name}: ${error.message}`; } };
const bytes = new Uint8Array([1, 2, 3, 4]);
const value = {
  primitives: [-0, NaN, 2n ** 70n, -5n, 'é😀', undefined, null],
  boxed: [Object(1), Object('s'), Object(true), Object(1n)],
  sparse: Object.assign([1, , 3], { extra: true }),
  collections: [new Map([[{}, new Set([1])]]), new Date(0), /a/giy],
  views: [bytes.subarray(1, 3), new DataView(bytes.buffer, 2)],
  instance: new (class Point { x = 1; get y() { return 2; } })(),
};
value.self = value;
const copy = structuredClone(value);
console.log(copy, copy.views[0].buffer === copy.views[1].buffer);
const error = structuredClone(new RangeError('far', { cause: [1] }));
console.log(error instanceof RangeError, error.message, error.cause, structuredClone(new DOMException('m', 'AbortError')).code);

const buffer = new ArrayBuffer(8);
for (const bad of [() => {}, Symbol('s'), new WeakMap(), Promise.resolve()]) console.log(attempt({ buffer, bad }, { transfer: [buffer] }), buffer.byteLength);
console.log(attempt(0, { transfer: [buffer, buffer] }), attempt(0, { transfer: [buffer, {}] }), buffer.byteLength);
console.log(structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.byteLength);
const [secret, pinned] = [{}, new ArrayBuffer(1)];
markAsUncloneable(secret);
markAsUntransferable(pinned);
console.log(attempt([secret]), attempt(pinned, { transfer: [pinned] }));
process.env.CLONED = 'yes';
console.log(structuredClone(process.env).CLONED, attempt(new Proxy({}, {})));
let deep = [];
for (let depth = 0; depth < 50_000; depth++) deep = [deep];
console.log(attempt(deep));
