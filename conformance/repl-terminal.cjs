// On a terminal: inputs of several lines, the editor, searching, and a history that outlasts the session.
const fs = require('node:fs');
const repl = require('node:repl');
const { once } = require('node:events');
const { PassThrough } = require('node:stream');
const { at } = require('./fixtures/project.cjs')({ 'start.js': 'const loaded = [1,\r\n  2];\r\nloaded.length' });
process.env.TERM = 'xterm';
const [UP, BACKSPACE, CTRL_D, CTRL_R] = ['\x1b[A', '\x7f', '\x04', '\x12'];

async function session(keys) {
  const input = new PassThrough();
  const writer = (value) => console.log('value:', value) ?? '';
  const server = repl.start({ input, output: new PassThrough().resume(), terminal: true, ignoreUndefined: true, writer });
  await new Promise((resolve) => server.setupHistory(at('history'), resolve));
  for (const key of keys) input.emit('data', key);
  server.close();
  await once(server, 'exit');
}

(async () => {
  await session(['[1,\r', '2]\r', '"needle" + 1\r', '40 + 2\r']);
  console.log(JSON.stringify(fs.readFileSync(at('history'), 'utf8')));
  await session([UP, UP, UP, BACKSPACE, '0]\r', CTRL_R, 'need', '\r']);
  await session(['.editor\r', 'function half(n) {\r', 'return n / 2 }\r', 'half(9)', CTRL_D, `.load ${at('start.js')}\r`]);
  await session(['const wordy = 5\r', 'wor', 'd', '\r']);
})();
