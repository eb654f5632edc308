// Tests that wait on nothing that keeps the loop alive, that throw what cannot be shown, or whose hooks fail late.
const { spawnSync } = require('node:child_process');
const project = require('./fixtures/project.cjs');

const { at } = project({
  'awkward.js': `const { test, before } = require('node:test');
before(() => void setTimeout(() => { throw new Error('late'); }, 1));
test('waits', () => require('events').once(AbortSignal.timeout(30), 'abort'));
test('cannot be shown', () => { throw { [Symbol.for('nodejs.util.inspect.custom')]() { throw 1; } }; });
test('empty todo', { todo: '' }, () => { throw 1; });
test('parent', async (t) => {
  await t.test('passed over', { only: false }, () => {});
  await t.test('kept', () => {});
});`,
  'global.js': "exports.globalSetup = () => console.log('# set up'); exports.globalTeardown = () => console.log('# torn down');",
  'empty.js': '',
});

for (const args of [
  ['--test-global-setup=global.js', 'awkward.js'],
  ['--test', '--test-isolation=none', 'empty.js'],
]) {
  const { stdout, status } = spawnSync(process.execPath, ['--test-reporter=tap', ...args], { cwd: at(''), encoding: 'utf8' });
  console.log(stdout.match(/^ *(not )?ok .*|^# (set up|torn down)|^# Error: .* at \S+/gm).sort().join('\n'), status);
}
