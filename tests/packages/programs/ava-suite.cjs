// AVA runs a test file in a worker, with one failure.
const project = require('../support/project.cjs')({
  'package.json': JSON.stringify({ type: 'module', ava: { cache: false } }),
  'test.js': `import test from 'ava';
test.serial('adds', (t) => t.is(1 + 1, 2));
test.serial('throws', (t) => t.throwsAsync(Promise.reject(new TypeError('x')), { instanceOf: TypeError }));
test.serial('known fault', (t) => t.deepEqual({ a: 1 }, { a: 2 }));
test.todo('later');`,
});
const { stdout, status } = project.run('ava', '--tap', '--timeout=2m');
console.log(stdout.match(/^(ok|not ok|# (tests|pass|fail)).*/gm).join('\n'), status);
