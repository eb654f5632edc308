// Runs test262's intl402, without Temporal, on any runtime, and prints the tests that fail.
//   node tests/intl/test262.cjs CHECKOUT RUNTIME [PATTERN]

const { spawnSync } = require('node:child_process');
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

const HOST = `globalThis.$262 = { createRealm: () => ({ global: require('node:vm').runInNewContext('this') }) };
  const { writeSync, readFileSync } = require('node:fs');
  try {
    require('node:vm').runInThisContext(readFileSync(0, 'utf8'));
  } catch (error) {
    writeSync(1, String(error).slice(0, 200));
    process.exitCode = 1;
  }`;

const [checkout, runtime, pattern = ''] = process.argv.slice(2);
const read = (...path) => readFileSync(join(checkout, ...path), 'utf8');
const tests = readdirSync(join(checkout, 'test/intl402'), { recursive: true })
  .filter((name) => name.endsWith('.js') && !name.includes('Temporal') && new RegExp(pattern).test(name))
  .map((name) => [name, read('test/intl402', name)])
  .filter(([, source]) => !source.includes('Temporal'));

let passed = 0;
for (const [name, source] of tests) {
  const includes = /^includes:\s*(\[.*\]|(- .*\s*)+)/m.exec(source)?.[1].match(/[\w-]+\.js/g) ?? [];
  const input = [...['assert.js', 'sta.js', ...includes].map((file) => read('harness', file)), source].join(
    '\n',
  );
  const { status, stdout } = spawnSync(runtime, ['-e', `{${HOST}}`], {
    input,
    encoding: 'utf8',
    timeout: 20_000,
  });
  if (status === 0) passed++;
  else console.log(`${name}\t${stdout.replaceAll('\n', ' ')}`);
}
console.log(`${passed} of ${tests.length}`);
