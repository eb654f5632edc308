// A preview shows an input's value, and never has an effect.
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
process.env.TERM = 'xterm';
const input = new PassThrough();
let screen = '';
const output = Object.assign(new PassThrough(), { write: (text) => (screen += text) });
const server = repl.start({ input, output, terminal: true, useColors: false, useGlobal: true });
globalThis.effects = [];
server.write(`const list = [3, 1, 2]; const table = new Map([['a', { deep: [1] }]]); const day = new Date(0); let count = 0;
class Point { x = 1; get loud() { return effects.push('getter'); } }; const point = new Point();
const spy = new Proxy({}, { get: () => effects.push('get'), has: () => effects.push('has') });
const sly = { toString: () => effects.push('toString'), get [Symbol.toStringTag]() { effects.push('tag'); } };
const sticky = /a/g; function act() { effects.push('call'); }
`);
function preview(line) {
  screen = '';
  input.emit('data', line);
  const shown = /\n\/\/ (.*?)\x1b/.exec(screen)?.[1];
  input.emit('data', '\x15');
  return shown;
}
for (const line of [
  '6 * 7', 'list.map((n) => n * 2)', 'list.toSorted()', 'table.get("a")', 'day.toISOString()', 'point', 'point instanceof Point',
  'Object.keys(point)', 'JSON.stringify(list)', '[list.length, typeof act]', '{ list }', 'act', '/a+/.test("caat")', 'null.x',
  'new Set(list)', 'day', 'sticky', 'Array.isArray(list)',
]) {
  console.log(line, '->', preview(line));
}
for (const line of [
  'act()', 'list.map(act)', 'list.sort()', 'list.push(1)', 'list.length = 0', 'count++', 'fresh = 1', 'var declared = 1',
  'delete point.x', 'spy.a', '"a" in spy', '`${sly}`', 'table.clear()', 'day.setTime(5)', 'sticky.test("a")', 'process.exit(3)',
  'Object.freeze(point)', 'Object.prototype.added = 1', 'Object.setPrototypeOf(point, null)', 'Function("act()")()', 'eval("act()")',
  'list.constructor.constructor("act()")()', 'try { act() } catch (e) { e.constructor.constructor("act()")() }',
  '(async () => { throw 1 })()', 'setTimeout(act)', 'Promise.reject(1)', 'Reflect.set(point, "x", 2)', 'for (;;);',
]) {
  preview(line);
}
server.write('console.log(effects, list, count, point, table.size, +day, sticky.lastIndex, Object.isFrozen(point))\n');
server.write('console.log(typeof fresh, "declared" in globalThis, {}.added)\n');
server.close();
