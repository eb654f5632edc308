// Stack traces name frames as V8 does, and messages name the culprit.
const top = (error, count) => error.stack.split('\n').slice(0, count + 1).join(' |').replaceAll(__filename, 'FILE');
class Cart { constructor() { this.error = new Error('made'); } add() { return [1].map(() => new Error('added'))[0]; } static of() { return new Error('static'); } }
class Special extends Error { name = 'Special'; }
function make() { return new Special('sub'); }
console.log(top(new Cart().error, 1));
console.log(top(new Cart().add(), 3));
console.log(top(Cart.of(), 1));
console.log(top(make(), 1));
const error = new Error('first', { cause: 1 });
console.log(Object.getOwnPropertyNames(error).join(), Object.keys(error).length);
error.stack = 'replaced';
console.log(error.stack);
Error.stackTraceLimit = 0;
console.log(new RangeError('bare').stack);
Error.stackTraceLimit = 10;
const nothing = null;
const frozen = Object.freeze({ a: 1, get b() { return 2; } });
for (const slip of [
  () => frozen.a.b.c(), () => frozen['a'](), () => new frozen.a(), () => Cart(), () => nothing[0], () => missing,
  () => { 'use strict'; frozen.a = 2; }, () => { 'use strict'; frozen.b = 2; }, () => { 'use strict'; frozen.c = 2; },
  () => { for (const _ of frozen); }, () => { nothing = 1; }, () => { const { a } = nothing; }, () => { late; let late; },
  () => new Function('let a; let a;'), () => (0, eval)('1 +'), () => (0, eval)('a b'),
]) try { slip(); } catch (error) { console.log(`${error}`.replace("frozen['a']", 'frozen.a').replace('frozen["a"]', 'frozen.a')); }
