// Which pairs are equal loosely, strictly and partially.
const assert = require('node:assert');

const loop = () => {
  const node = { children: [] };
  node.children.push(node);
  return node;
};
class Point {
  x = 1;
}
const key = Symbol('key');
const pairs = {
  zeros: [0, -0],
  nan: [[NaN], [NaN]],
  coerced: [{ a: 1 }, { a: '1' }],
  extraKey: [{ a: 1, b: 2 }, { a: 1 }],
  classes: [new Point(), { x: 1 }],
  symbols: [{ [key]: 1 }, { [key]: 2 }],
  holes: [[1, , 3], [1, undefined, 3]],
  subsequence: [[1, 2, 3, 4], [2, 4]],
  cycles: [loop(), loop()],
  sets: [new Set([{ a: 1 }, { a: 2 }, 3]), new Set([3, { a: 2 }, { a: 1 }])],
  maps: [new Map([[[1], 'a'], [[1], 'b']]), new Map([[[1], 'b'], [[1], 'b']])],
  dates: [new Date(NaN), new Date(NaN)],
  bytes: [Buffer.from('ab'), new Uint8Array([97, 98])],
  floats: [new Float64Array([0]), new Float64Array([-0])],
  errors: [new Error('a', { cause: 1 }), new Error('a')],
  boxed: [Object(1), Object(2)],
  urls: [new URL('http://a.test/x'), new URL('http://a.test/y')],
  weak: [new WeakMap(), new WeakMap()],
  proxy: [new Proxy([1], {}), [1]],
};
const passes = (check, pair) => {
  try {
    check(...pair);
    return true;
  } catch {
    return false;
  }
};
for (const [name, pair] of Object.entries(pairs)) {
  console.log(name, ...[assert.deepEqual, assert.deepStrictEqual, assert.partialDeepStrictEqual].map((check) => passes(check, pair)));
}
