// Loops step the builtin iterators directly, but only while nothing about them has been changed.
const show = (...values) => console.log(JSON.stringify(values));
const sources = () => [[1, 2], new Map([[1, 2]]), new Set([1, 2]), 'a😀', new Uint8Array([1, 2])];
const collect = (source) => {
  const seen = [];
  for (const value of source) seen.push(value);
  const [first, ...rest] = source;
  return [seen, first, rest, [...source], Array.from(source)];
};
for (const source of sources()) show(collect(source));

for (const source of sources()) {
  const prototype = Object.getPrototypeOf(source[Symbol.iterator]());
  const { next } = prototype;
  prototype.next = function () {
    const result = next.call(this);
    return { done: result.done, value: `<${result.value}>` };
  };
  const seen = [];
  for (const value of source) seen.push(value);
  prototype.next = next;
  let closed = 0;
  prototype.return = () => ({ done: ++closed });
  for (const _ of source) break;
  delete prototype.return;
  show(seen, closed);
}

const growing = [1];
for (const value of growing) if (value < 4) growing.push(value + 1);
const holey = Object.assign([1], { 2: 3 });
Array.prototype[1] = 'inherited';
const filled = [...holey];
Array.prototype.length = 0;
const shared = [1, 2, 3, 4].values();
for (const value of shared) if (value === 2) break;
show(growing, filled, shared.next(), [...shared], [...Object.defineProperty([1, 2], 1, { get: () => 'getter' })]);

const keysOf = (object, during = () => {}) => {
  const keys = [];
  for (const key in object) during(keys.push(key));
  return keys;
};
const edited = { a: 1, b: 2, c: 3 };
show(keysOf(edited, () => delete edited.b && Object.assign(edited, { d: 4 })));
show(keysOf(Object.create({ a: 1, b: 2, 1: 3 }, { b: { value: 0 }, c: { value: 0, enumerable: true } })), keysOf('ab'), keysOf([1, 2]));
show(keysOf(new Proxy({ a: 1 }, { getPrototypeOf: () => ({ b: 2 }) })));
Object.prototype.everywhere = 1;
const polluted = keysOf({ a: 1 });
delete Object.prototype.everywhere;
show(polluted);

(async () => {
  const seen = [];
  for await (const value of { [Symbol.asyncIterator]: () => [1, 2].values() }) seen.push(value);
  for await (const value of [Promise.resolve(3)]) seen.push(value);
  show(seen);
})();
