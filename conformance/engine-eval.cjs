// What `eval` sees, declares and returns, and where a function in a block is visible.
const show = (name, run) => { try { console.log(name, run()); } catch (error) { console.log(name, 'threw', error?.name ?? error); } };
for (const source of [
  '1; var a = (() => 2)();',
  '1; if (0) 2;',
  '1; out: {}',
  '1; out: for (; false; );',
  '1; try { 2; throw 0; } catch {}',
  '1; try { 2; } finally { 3; }',
  'do try { 2; } finally { 3; break; } while (0)',
  'for (let i = 0; (() => i < 2)(); i++) i;',
  'switch (0) { case 0: 2; case 1: do {} while (0); break; }',
]) show(source, () => eval(source));

show('arguments', () => (function () { return eval('arguments[0]'); })(1));
show('arguments through an arrow', () => (function (a) { (() => eval('arguments[0] = 2'))(); return a; })(1));
show('from a method', () => { const x = 1; return { m: 0, n() { return eval('x'); } }.n(); });
show('from a class', () => { const x = 1, y = 2; return class { static a = eval('x'); static b() { return eval('y'); } }.b(); });
show('beside a default', () => ((a = 1, read = () => a) => { var b; eval('var a = 2, b = 3'); return [a, b, read()]; })());
show('parameter of catch', () => { try { throw 1; } catch (e) { eval('var e = 2'); return e; } });
show('each call has its own', () => {
  const x = 'outer';
  const read = (declares) => { if (declares) eval('var x = "own"'); return eval('[x, delete x, x]'); };
  return [read(true), read(false), read(true)].join(' ');
});
show('typeof after delete', () => { eval('var gone = 1'); return eval('delete gone, typeof gone'); });
show('logical assignment', () => (0, eval)('var first, second = 1; first = (second ||= 2) + 1; [first, second]'));

show('block function beside a let', () => { { function f() { return 1; } } { let f; { function f() { return 2; } } } return f(); });
show('block function and a default', () => [((a = 1) => { { function g() {} } return typeof g; })(), typeof g]);
show('block function in with', () => { const scope = { f: 1 }; with (scope) { function f() {} } return [typeof f, scope.f]; });
show('block function in eval under a let', () => { { let h = 1; eval('{ function h() {} }'); } return typeof h; });

show('a closure from before', () => { let read; { const y = 1; read = () => typeof late + y; } eval('var late = 1'); return read(); });
show('a var that repeats a parameter', () => eval('""') + ((a, b = 1) => { var a; eval(''); return a; })('kept'));
const { runInThisContext: script } = require('node:vm');
script('function readLater() { return later; } function assignLater() { later = 2; }');
script('const later = 1');
show('a later script', readLater);
show('its constant', assignLater);
show('eval inside with', () => { with ({}) return eval('((own) => own())(() => 1)'); });
(function () {
  'use strict';
  const outer = () => 'outer';
  (async () => { { function outer() {} } console.log('strict code hoists nothing', outer()); })();
})();
(async () => { console.log('nor does a class', new (class { f = async () => { { function show() {} } return typeof show; }; })().f()); })();
