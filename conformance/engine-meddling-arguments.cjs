// A seeded property: whatever a native function's arguments do to its receiver and to each other
// while it runs, it returns or throws an ordinary error. `FILE FIRST LAST` names each call as it goes.
const util = require('node:util');
const zlib = require('node:zlib');
const crypto = require('node:crypto');
const v8 = require('node:v8');
const { EventEmitter } = require('node:events');
const { StringDecoder } = require('node:string_decoder');

let state = 0;
function below(limit) {
  state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9) >>> 0;
  return (state >>> 8) % limit;
}
const pick = (list) => list[below(list.length)];
const only = (object, names) => Object.fromEntries(names.split(' ').map((name) => [name, object[name]]));

let meddle = () => {};
const edges = [0, 1, 2, -1, 7, 17, 40, 0.5, NaN, -Infinity, -(2 ** 31), 2 ** 53, 1e21, 5n, null, undefined, '', 'ab', 'hex', 'utf16le', '\ud800', 'sha1'];
const edge = () => pick(edges);
const convertible = (value = edge()) => ({ [Symbol.toPrimitive]: () => (meddle(), value) });
const callback = (value = edge()) => () => (meddle(), value);
const watched = (target) => new Proxy(target, new Proxy({}, { get: () => void meddle() }));
const options = () => new Proxy({}, { get: () => (meddle(), pick([undefined, undefined, 1, true, convertible()])) });
const memory = () => new Uint8Array(new ArrayBuffer(32, { maxByteLength: 64 })).fill(pick([1, 200]), 12).buffer;
const typed = () => new (pick([Int8Array, Uint32Array, Float64Array, BigInt64Array]))(memory(), pick([0, 8]), pick([undefined, 2]));
const buffer = () => Buffer.from(memory(), pick([0, 8]));
const list = () => pick([[3, 1, 2], [1, , 3, ,], [convertible(), buffer()], watched([1, 2]), [buffer(), { get length() { return meddle(), 2; } }]]);
const makers = [edge, edge, edge, convertible, convertible, callback, options, typed, buffer, list];

const subjects = {
  array: [Array.prototype, list],
  typedArray: [Object.getPrototypeOf(Int8Array).prototype, typed],
  arrayBuffer: [ArrayBuffer.prototype, memory],
  dataView: [DataView.prototype, () => new DataView(memory(), 8)],
  date: [Date.prototype, () => new Date(0)],
  map: [Map.prototype, () => new Map([[1, 2], [2, 3]])],
  set: [Set.prototype, () => new Set([1, 2])],
  regExp: [RegExp.prototype, () => Object.assign(/a|/g, { lastIndex: convertible() })],
  iterator: [Iterator.prototype, () => [1, 2].values().map(callback())],
  atomics: [only(Atomics, 'add compareExchange load notify store'), typed, 'first argument'],
  object: [Object, list, 'first argument'],
  reflect: [Reflect, () => pick([list, typed, callback])(), 'first argument'],
  json: [JSON, list, 'first argument'],
  buffer: [Buffer.prototype, buffer],
  buffers: [only(Buffer, 'from concat compare byteLength copyBytesFrom'), () => pick([buffer, memory, list])(), 'first argument'],
  textDecoder: [TextDecoder.prototype, () => new TextDecoder(pick(['utf-8', 'utf-16le']))],
  textEncoder: [TextEncoder.prototype, () => new TextEncoder()],
  stringDecoder: [StringDecoder.prototype, () => new StringDecoder(pick(['utf8', 'base64']))],
  emitter: [EventEmitter.prototype, () => new EventEmitter().on(1, callback()).once(1, callback())],
  searchParams: [URLSearchParams.prototype, () => new URL('http://a/?1=2&ab').searchParams],
  bytesIn: [{ ...only(zlib, 'deflateSync inflateSync crc32'), ...only(crypto, 'randomFillSync timingSafeEqual'), ...only(v8, 'serialize deserialize'), ...only(util, 'format isDeepStrictEqual'), structuredClone }, () => pick([buffer, typed, list])(), 'first argument'],
};
const calls = Object.entries(subjects).flatMap(([subject, [owner]]) =>
  Object.getOwnPropertyNames(owner)
    .filter((name) => !/^(constructor|toLocale)/.test(name) && typeof Object.getOwnPropertyDescriptor(owner, name).value === 'function')
    .map((name) => [subject, name]),
);

const storeOf = (value) => (ArrayBuffer.isView(value) ? value.buffer : value);
const harms = [
  (value) => (value.extra = value[9] = 1),
  (value) => Object.freeze(value),
  (value) => (value.clear ? value.clear() : (value.length = 0)),
  (value) => storeOf(value).resize(pick([0, 9, 17, 64])),
  (value) => storeOf(value).transfer(),
  (_, callAgain) => callAgain(),
];

const [first = 0, last = 12_000] = process.argv.slice(2).map(Number);
const strays = new Set();
for (let seed = first; seed < last; seed++) {
  state = Math.imul(seed, 0x9e3779b1);
  const [subject, name] = calls[seed % calls.length];
  const [owner, make, isArgument] = subjects[subject];
  if (process.argv[2]) console.log(seed, subject, name);
  meddle = () => {};
  const target = make();
  const args = Array.from({ length: below(5) }, () => pick(makers)());
  const call = () => (isArgument ? owner[name](target, ...args) : owner[name].apply(target, args));
  let turn = below(3);
  meddle = () => {
    if (turn-- !== 0) return;
    const harm = pick(harms);
    for (const victim of [target, ...args]) {
      try {
        harm(victim, call);
      } catch {}
    }
  };
  try {
    call();
  } catch (error) {
    if (!(error instanceof Error)) strays.add(`${subject}.${name}`);
  }
}
console.log('threw something that is no error:', [...strays]);
