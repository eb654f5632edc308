// Names, `this` and iterators mean what the specification says in the corners of scopes and loops.
const show = (name, value) => console.log(name, JSON.stringify(value));
show('nested arrows', { n: 1, m() { return [0].map(() => [0].map(() => this.n)); } }.m());
show('var over a parameter', ((a, b = () => a) => { var a = a + 1; return [a, b()]; })(5));
show('own name in eval', (function own() { return eval('typeof own'); })());
show('own name', [
  (function own(n, self = own) { own = 0; return n ? own(n - 1) : self === own; })(3),
  (function own() { return [own.name, (() => own.name)(), new (class { field = own.name; })().field]; })(),
  (function own() { var own; return own; })(),
  (function own(first = own) { var own = 1; return [first.name, own]; })(),
  (function own() { with ({ own: 2 }) return own; })(),
  (function own() { 'use strict'; try { own++; } catch (error) { return error.name; } })(),
  (function* own() { yield 1; yield own.name; })().toArray(),
  new (function Own() { this.isOwn = new.target === Own; })().isOwn,
]);
const async = (...all) => all.length;
show('a function named async', [async(), async(show) / 1, async(1, 2), async(show.name, ...'ab'), async(() => 0), async (a, b = 1) => a]);
show('caller', (function f() { return f.caller !== undefined; })());

const log = [];
const endless = (name) => ({ [Symbol.iterator]() { return this; }, next: () => ({}), return: () => (log.push(name), {}) });
const generator = (function* () { for (const _ of endless('outer')) for (const _ of endless('inner')) yield 1; })();
show('return from for-of', [generator.next(), generator.return(7), log.splice(0)]);

const broken = { [Symbol.iterator]: () => ({ next() { throw 1; } }) };
for (const n of [1, 2]) try { const [_] = broken; } catch { log.push(n); }
try { for (const _ of endless('closed')) for (const key in { a: 1 }) for (const _ of broken); } catch {}
show('an iterator that throws', log.splice(0));

(async () => {
  const source = (async function* () { try { yield 1; } finally { await 0; log.push('source'); } })();
  const relay = (async function* () { for await (const x of source) yield x; })();
  show('return from for await', [await relay.next(), await relay.return(7), log]);
})();
