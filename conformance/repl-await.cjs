// What an input that awaits declares is there for the next input.
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const inputs = [
  'const { a, b: [b] } = await { a: 1, b: [2] }, c = 3', '[a, b, c]', 'class K {}; await 0; function f() { return K.name }', 'f()',
  'for (var i = 0; i < 3; i++) await i', 'for (var key in { z: 1 }) await key', 'if (await 1) { var v = 4; let inner; function g() {} }',
  '[i, key, v, typeof inner, typeof g]', 'let a = await 5', '{ sum: await a + b }', 'Math.max(await 1,\n2\n)', 'await Promise.reject("no")',
  'with ({ w: 6 }) v = await w', 'v', 'await 1, typeof Promise.resolve().then', '/(x)(y)/.test("xy")', 'RegExp.$2',
  'import fs, { open as o } from "fs"',
];
const output = Object.assign(new PassThrough(), {
  write(text) {
    if (text === '> ') setImmediate(() => (inputs.length > 0 ? server.write(`${inputs.shift()}\n`) : server.close()));
    else if (text !== '| ') console.log(text.trimEnd());
  },
});
const server = repl.start({ input: new PassThrough(), output, useGlobal: true });
