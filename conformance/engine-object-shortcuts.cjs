// Listing and spreading an object's properties, with and without getters, proxies and elements.
const symbol = Symbol('s');
const subjects = [
  () => ({ [symbol]: 0, b: 1, a: 2 }),
  () => ({ b: 1, 2: 'two', 1: 'one' }),
  () => Object.create({ inherited: 1 }, { hidden: { value: 1 }, a: { value: 2, enumerable: true } }),
  () => ({
    get a() {
      delete this.b;
      return 1;
    },
    b: 2,
    c: 3,
  }),
  () => new Proxy({ a: 1 }, { get: () => 'trapped' }),
  () => Object.assign(new Error('e'), { a: 1 }),
];
for (const make of subjects) {
  const { a, ...rest } = make();
  const spread = { get a() { return 'replaced'; }, z: 0, ...make() };
  console.log(JSON.stringify([Object.keys(make()), Object.values(make()), Object.entries(make()), a, rest, spread, spread[symbol]]));
}

const source = { a: 1, b: 2, c: 3 };
const watching = Object.create({
  set b(value) {
    source.c = `changed after ${value}`;
  },
});
console.log(JSON.stringify([Object.assign(watching, source), ...subjects.map((make) => Object.assign({ a: 0 }, null, make()))]));
try {
  Object.assign(Object.freeze({}), source);
} catch (error) {
  console.log(error.name);
}
