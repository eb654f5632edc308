// Instances of `Assert`, and `CallTracker`.
const assert = require('node:assert');

function attempt(label, action) {
  try {
    console.log(label, 'returned', action());
  } catch (error) {
    console.log(label, error.code, error.operator, error.diff, JSON.stringify(error.message));
  }
}

class Point { x = 1; }
attempt('strict by default', () => new assert.Assert().equal(1, '1'));
attempt('loose', () => new assert.Assert({ strict: false }).deepEqual([1], ['1']));
attempt('full diff', () => new assert.Assert({ diff: 'full' }).deepStrictEqual({ a: 1 }, { a: 2 }));
attempt('prototypes count', () => new assert.Assert().deepStrictEqual(new Point(), { x: 1 }));
attempt('prototypes skipped', () => new assert.Assert({ skipPrototype: true }).deepStrictEqual(new Point(), { x: 1 }));
attempt('bad option', () => new assert.Assert({ diff: 'some' }));
attempt('without new', () => assert.Assert());

const tracker = new assert.CallTracker();
const double = tracker.calls(function twice(value) { return value * 2; }, 2);
console.log(double.call('receiver', 4), double.length, JSON.stringify(tracker.getCalls(double)));
console.log(tracker.report().map(({ message, actual, expected, operator }) => [message, actual, expected, operator]));
attempt('too few', () => tracker.verify());
double(1);
attempt('enough', () => tracker.verify());
tracker.reset(double);
console.log(tracker.getCalls(double));
attempt('untracked', () => tracker.getCalls(Point));
attempt('no calls', () => tracker.calls(() => {}, 0));
