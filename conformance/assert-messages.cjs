// The messages and fields of failed assertions.
const assert = require('node:assert');

const range = (length) => Array.from({ length }, (_, index) => index);
const failures = [
  () => assert.strictEqual(1, 2),
  () => assert.strictEqual('a long enough text', 'a long enough test'),
  () => assert.strictEqual({}, {}),
  () => assert.strictEqual('one\ntwo\n'.repeat(12), 'one\n2\n'.repeat(12)),
  () => assert.notStrictEqual('same value', 'same value'),
  () => assert.deepStrictEqual({ list: [1, 2, 3], name: 'a' }, { list: [1, 3], name: 'b' }),
  () => assert.deepStrictEqual(range(30), range(30).with(14, 'x')),
  () => assert.deepStrictEqual(new Map([[{ k: 1 }, 1]]), new Map([[{ k: 2 }, 1]]), 'with a heading'),
  () => assert.deepStrictEqual(new TypeError('x'), new RangeError('x')),
  () => assert.deepEqual([1, '2'], [1, 3]),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
  () => assert.partialDeepStrictEqual({ a: [1, 2, 3], b: 1 }, { a: [3, 1] }),
  () => assert.match('abc', /d/),
  () => assert.ok(range(2).includes(')')),
  () => assert(0, 'told you'),
  () => assert.ifError(new Error('late')),
  () => assert.throws(() => {}, TypeError),
  () => assert.throws(() => JSON.parse('1').x.y, RangeError, 'wrong class'),
  () => assert.throws(() => assert.fail('inner'), { code: 'OTHER', message: /inner/ }),
  () => assert.doesNotThrow(() => assert.fail()),
  () => assert.equal(1),
];
for (const fail of failures) {
  try {
    fail();
  } catch ({ code, operator, generatedMessage, message }) {
    console.log(`--- ${code} ${operator} ${generatedMessage}\n${message}`);
  }
}
assert.rejects(Promise.resolve()).catch((error) => console.log(error.message));
