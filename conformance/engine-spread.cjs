// Spreading, `apply` and copying take shortcuts for plain arrays and sets. None of them may show.
const all = (...values) => values;
const attempt = (label, work) => {
  try {
    console.log(label, JSON.stringify(work()));
  } catch (error) {
    console.log(label, `${error.name}: ${error.message}`);
  }
};
const numbers = Array.from({ length: 20 }, (_, i) => i);

for (const round of [1, 2]) {
  attempt(`the callee changes the list ${round}`, () => {
    const list = [1, 2, 3];
    function callee(a, b = (list.length = 0), ...rest) {
      list.fill(9);
      return [a, b, rest, arguments.length];
    }
    return [callee(...list), callee.apply(null, list), list];
  });
}
attempt('a native callee', () => {
  const list = [1, 2];
  list.push(...list);
  list.unshift.apply(list, list);
  return list;
});
attempt('new', () => {
  const list = [1, 2];
  const prototype = () => {
    list[0] = 'late';
    return {};
  };
  const Class = new Proxy(
    function (a) {
      this.a = a;
    },
    { get: prototype },
  );
  return new Class(...list);
});
attempt('holes', () => [
  all(...[1, , 3]),
  all(0, ...[, 2]),
  all.apply(null, [, 2]),
  [...Object.assign([], numbers, { 22: 1 })],
]);
attempt('a shorter length', () => all.apply(null, { 0: 'a', 1: 'b', length: 1 }));
attempt('an own iterator', () =>
  all(...Object.assign([1], { [Symbol.iterator]: () => 'ab'[Symbol.iterator]() })),
);
attempt('copies', () => [
  [-1, ...numbers, ...numbers],
  numbers.concat(numbers, [{}]),
  [...numbers, 'text'].slice(1),
]);
attempt('holes in copies', () => Object.keys(Object.assign([], numbers, { 22: 1 }).slice(1)).length);
attempt('a set', () => {
  const set = new Set(numbers);
  set.delete(0);
  set.delete(7);
  return Array.from(set);
});
attempt('split', () =>
  [
    ['a,b,', ','],
    ['a,b,c', ',', 2],
    ['', ','],
    ['aaa', 'aa'],
    ['a,b', undefined],
    ['a,b', ',', 0],
    ['é€é', '€'],
    ['a1b2c', /(\d)/, 2],
  ].map(([text, ...rest]) => text.split(...rest)),
);

const nothing = undefined;
attempt('undefined', () => all(...nothing));
attempt('null', () => all(1, ...null));
attempt('a result', () => new Map(...(() => {}).call()).size);
attempt('a number', () => all(...1));
attempt('a nested pattern', () => {
  const {
    outer: { inner },
  } = {};
  return inner;
});
