// Array methods take shortcuts on dense arrays. Holes, accessors, frozen arrays, patched prototypes and species defeat them.
const show = (work) => {
  try {
    console.log(JSON.stringify(work()));
  } catch (error) {
    console.log(error.name);
  }
};
const subjects = {
  integers: () => [1, 2, 3, 4],
  doubles: () => [1.5, NaN, -0, 4],
  mixed: () => [1, 'two', null, 4],
  holey: () => Object.assign([1], { 3: 4 }),
  tail: () => Object.assign([1, 2], { length: 4 }),
  frozen: () => Object.freeze([1, 2, 3]),
  closed: () => Object.preventExtensions([1, 2, 3]),
  fixed: () => Object.defineProperty([1, 2, 3], 'length', { writable: false }),
  proxy: () => new Proxy([1, 2, 3], {}),
};
const calls = [
  ['push', 0.5, 'x'],
  ['unshift', 'x', 0.5],
  ['slice', -3, 3],
  ['slice', 3, 1],
  ['splice', 1, 2],
  ['splice', 1, 1, 'a', 'b', 0.5],
  ['splice', -1],
  ['splice', 1, 2, 'a'],
  ['pop'],
  ['reverse'],
  ['indexOf', 0],
  ['indexOf', 4, -1],
  ['includes', NaN],
  ['includes', undefined],
  ['fill', 7, 1],
  ['concat', [5], 6],
  ['join', '-'],
  ['sort'],
];
const exercise = (make) =>
  calls.map(([method, ...args]) => {
    const array = make();
    try {
      return [array[method](...args), array];
    } catch (error) {
      return error.name;
    }
  });
for (const make of Object.values(subjects)) show(() => exercise(make));

for (const holder of [Array.prototype, Object.prototype]) {
  let stored;
  Object.defineProperty(holder, 9, { get: () => 'inherited', set: (value) => (stored = value), configurable: true });
  const array = [...'012345678'];
  array.push('x');
  const seen = `${stored} ${array.length} ${array.join('')} ${Object.hasOwn(array, 9)}`;
  delete holder[9];
  Array.prototype.length = 0;
  console.log(seen);
}

class Listing extends Array {}
const species = Object.getOwnPropertyDescriptor(Array, Symbol.species);
Object.defineProperty(Array, Symbol.species, { get: () => Listing });
const derived = [[1].slice(), [1].splice(0), [1].map(String)];
Object.defineProperty(Array, Symbol.species, species);
show(() => derived.map((array) => array instanceof Listing));
show(() => Object.assign([1], { constructor: Listing }).slice() instanceof Listing);

const cyclic = [1];
cyclic.push([cyclic, 2]);
show(() => [cyclic.join(), String(cyclic), [1, [2, 3]].toLocaleString()]);
const tree = { depth: 2, toString: () => (tree.depth-- > 0 ? `(${tree})` : 'leaf') };
show(() => `${tree}`);

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const many = Array.from({ length: 1000 }, (_, index) => ({ index, rank: Math.floor(random() * 9) }));
show(() => many.toSorted(() => random() - 0.5).length);
show(() => many.sort((a, b) => a.rank - b.rank).every((item, at) => !at || (item.rank - many[at - 1].rank || item.index - many[at - 1].index) > 0));
seed = 5;
show(() => [[3, 1, 2].sort((a, b) => a > b), [1, 2, 3, 4, 5].sort(() => -1), [5, 1, 4, 2, 3].sort(() => random() - 0.5)]);

show(() => [Object.assign([1, 2, 3], { length: 1 }), Math.max.apply(null, Object.assign([1], { length: 2 }))]);
show(() => Math.max.apply(null, { length: 2 ** 26 }));
show(() => [[...new Int16Array(new ArrayBuffer(20), 2, 8).fill(-2, 1, 6)], [...new Float64Array(3).fill(0.5)], new Uint8Array(1).Infinity]);

const spreadable = { length: 1, 0: 'spread', [Symbol.isConcatSpreadable]: true };
const whole = Object.assign([1], { [Symbol.isConcatSpreadable]: false });
show(() => [[0].concat(spreadable, whole, new Proxy([2], {}), Object.assign([3], { length: 2 }), {}), whole.concat([2])]);
show(() => [Listing.from([1]) instanceof Listing, Array.from(new Set('ab')), Array.from({ length: 1 }), [0, ...[0.5], ...'a', ...[], 1]]);

const resizable = new ArrayBuffer(4, { maxByteLength: 8 });
const view = new Uint8Array(resizable, 2);
const lengths = [];
const typedPrototype = Object.getPrototypeOf(Uint8Array.prototype);
const changes = [() => {}, () => resizable.resize(8), () => resizable.resize(1), () => Object.defineProperty(typedPrototype, 'length', { get: () => 'patched' })];
for (const change of changes) {
  change();
  lengths.push(view.length);
}
show(() => lengths);
console.log(Object.defineProperty([0], 0, { get: () => console.log('a lone element is not read') }).sort().length);
