// The REPL keeps declarations, continues unfinished input, awaits, and carries on after an error.
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const input = new PassThrough();
const output = new PassThrough();
const lines = [
  'const depth = 4', '_', '{ depth }', 'function twice(n) {', '  return n * 2;', '}', '[twice(depth), `a', 'b`]',
  'let { length } = await Promise.resolve("abc"); length + 1', 'length', 'throw new RangeError("too deep")', '_error.name',
  '.sound now', '.nothing', '.exit',
];
const server = repl.start({ input, output, prompt: '', useGlobal: true, ignoreUndefined: true });
server.defineCommand('sound', (when) => output.write(`sounding ${when}\n`));
server.on('exit', () => console.log(`${output.read()}`));
const timer = setInterval(() => (lines.length > 0 ? input.write(`${lines.shift()}\n`) : clearInterval(timer)), 2);
