// Running tests again: in watch mode, only those that failed, and in a seeded order.
const { spawnSync } = require('node:child_process');
const { run } = require('node:test');
const project = require('./fixtures/project.cjs');

const { at, write } = project({
  'watched/value.js': 'module.exports = 1;',
  'watched/a.test.js': "require('node:test')('a' + require('./value.js'));",
  'watched/b.test.js': "require('node:test')('b');",
  'flaky.js': `const test = require('node:test');
test('steady', async (t) => {
  console.log('steady ran');
  await t.test('inner');
});
test('flaky', (t) => t.assert.ok(t.attempt > 0));`,
  'many.js': "for (const name of 'abcdefgh') require('node:test')(name, () => {});",
});

const results = (...args) =>
  spawnSync(process.execPath, ['--test', '--test-reporter=tap', ...args], { cwd: at(''), encoding: 'utf8' })
    .stdout.match(/^ *(not )?ok .*|.* ran$|.* seed.*/gm)
    .join(', ');

for (const attempt of [0, 1]) console.log(attempt, results('--test-rerun-failures=state.json', 'flaky.js'));

const [first, again, other] = [1, 1, 2].map((seed) => results(`--test-random-seed=${seed}`, 'many.js').split(', '));
const names = (lines) => lines.slice(0, -1).map((line) => line.at(-1));
console.log(`${first}` === `${again}`, `${names(first)}` === `${names(other)}`, `${names(first).sort()}`, first.at(-1));

const controller = new AbortController();
const changes = [() => write('watched/value.js', 'module.exports = 2;'), () => controller.abort()];
run({ cwd: at('watched'), watch: true, signal: controller.signal })
  .on('test:pass', ({ name }) => console.log('pass', name))
  .on('test:watch:restarted', () => console.log('restarted'))
  .on('test:watch:drained', () => changes.shift()?.())
  .resume();
