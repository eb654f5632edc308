// What a Jest test file spends its time on: matchers, mocks, snapshots and diffs.
process.env.FORCE_COLOR = '0';
const { expect } = require('expect');
const { fn } = require('jest-mock');
const { format } = require('pretty-format');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
const user = (id) => ({
  id,
  name: `user ${id}`,
  roles: new Set(['read', 'write']),
  seen: new Map([['web', id]]),
  address: { city: 'Oslo', lines: ['a', 'b', String(id)] },
});
let text = '';
for (let id = 0; id < 1200; id++) {
  const save = fn((value) => value.id);
  save(user(id));
  expect(save).toHaveBeenCalledWith(
    expect.objectContaining({ id, name: expect.stringMatching(/^user \d+$/) }),
  );
  expect(user(id)).toStrictEqual(user(id));
  expect(user(id)).toMatchObject({ address: { city: 'Oslo' } });
  expect(() => {
    throw new TypeError('no');
  }).toThrow(TypeError);
  text += format(user(id));
  if (id % 10 === 0)
    try {
      expect(user(id)).toEqual(user(id + 1));
    } catch (error) {
      text += error.message;
    }
}
console.log('jest-expect', digest(text));
