// The seeded choices of `--test-randomize`.

/** Gives a function that picks a whole number below its argument. */
export function seededPicker(seed) {
  let state = seed;
  return (limit) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return Math.floor(((Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32) * limit);
  };
}

/** Puts at `index` any one of the items from there on. */
export function drawNext(items, index, pick) {
  const other = index + pick(items.length - index);
  [items[index], items[other]] = [items[other], items[index]];
}

export function shuffled(items, seed) {
  const [result, pick] = [[...items], seededPicker(seed)];
  for (const index of result.keys()) drawNext(result, index, pick);
  return result;
}
