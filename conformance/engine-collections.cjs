// Maps and sets keep their order, and their iterators their place, through any mix of changes.
let seed = 7;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
let digest = 0;
const note = (value) => {
  for (const character of String(value)) digest = (digest * 31 + character.codePointAt(0)) % 1000003;
};

for (const collection of [new Map(), new Set()]) {
  const add = (key) => (collection.set ? collection.set(key, random(9)) : collection.add(key));
  const iterators = [0, 1, 2].map(() => collection.entries());
  for (let step = 0; step < 6000; step++) {
    const key = [random(60), `k${random(60)}`, random(4) / 2][random(3)];
    const action = random(100);
    const slot = random(3);
    if (action < 35) add(key);
    else if (action < 80) note(collection.delete(key));
    else if (action < 81 && slot === 0) collection.clear();
    else if (action < 84) iterators[slot] = collection.entries();
    else note(iterators[slot].next().value);
    note(collection.size);
  }
  let visits = 0;
  collection.forEach((_, key) => {
    collection.delete(key);
    if (++visits === 50) collection.clear();
    if (visits < 99) add(visits + 100);
  });
  console.log(digest, visits, collection.size);
}

const keys = new Set([0, -0, 0.5 - 0.5, 1, 2 / 2, NaN, 0 / 0, 1n, BigInt('1'), '1', null, undefined, true, 2 ** 31, 2 ** 31 + 0]);
console.log(keys.size, keys.has(-0), keys.has(2n - 1n), keys.has({}), typeof globalThis.TypedArray);
