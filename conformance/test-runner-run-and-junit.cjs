// `run()` yields a file's events, and the reporters of `node:test/reporters` turn them into text.
const { spawnSync } = require('node:child_process');
const { run } = require('node:test');
const { dot, junit } = require('node:test/reporters');
const { at, hideRoot } = require('./fixtures/project.cjs')({
  'cases.cjs': `
    const { suite, test } = require('node:test');
    suite('outer <&', () => {
      test('passes', (t) => t.diagnostic('a -- note'));
      test('is skipped', { skip: 'not <now' }, () => {});
      suite('inner', () => test.todo('is to do'));
    });
    test('fails', () => { throw new Error('a < b & c'); });
  `,
  'in-process.cjs': `
    const events = require('node:test').run({ files: ['cases.cjs'], isolation: 'none' });
    for (const type of ['test:pass', 'test:fail']) events.on(type, ({ name, nesting }) => console.log(type, nesting, name));
    events.resume();
  `,
});

const steady = (xml) =>
  hideRoot(xml)
    .replace(/ (time|hostname|timestamp)="[^"]*"/g, ' $1')
    .replace(/duration_ms [\d.]+/, 'duration_ms')
    .replace(/(<failure [^>]*>).*?(?=<\/failure>)/gs, '$1');
const textOf = async (stream) => (await stream.toArray()).join('');
const spawn = (...args) => spawnSync(process.execPath, args, { cwd: at('.'), encoding: 'utf8' }).stdout;

(async () => {
  const files = [at('cases.cjs')];
  const events = await run({ files }).toArray();
  for (const { type, data } of events.filter(({ type }) => /pass|fail/.test(type))) {
    console.log(type, data.nesting, data.name, data.details.type, data.skip ?? data.todo ?? data.details.error?.cause.message);
  }
  console.log({ ...events.findLast(({ type }) => type === 'test:summary').data.counts });
  console.log((await Array.fromAsync(dot(events))).join('').split('\n')[0]);
  console.log(steady(await textOf(run({ files, testNamePatterns: 'fails' }).compose(junit))));
  console.log(steady(spawn('--test-reporter=junit', 'cases.cjs')));
  console.log(spawn('in-process.cjs'));
})();
