// Snapshots are written with --test-update-snapshots, and compared without it.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { at } = require('./fixtures/project.cjs')({
  'shapes.cjs': `
    const { snapshot, suite, test } = require('node:test');
    const size = Number(process.argv[2]);
    const check = (name, body) => test(name, (t) => {
      try { body(t.assert); console.log('>', name, 'ok'); } catch (error) { console.log('>', name, error.code, error.message.split('\\n')[0]); }
    });
    suite('shapes', () => {
      check('square', (assert) => { assert.snapshot({ size, sides: [1, null] }); assert.snapshot('second'); });
    });
    check('awkward \\x60name\\x60', (assert) => assert.snapshot('\\x60 \\x24{x} \\\\ é', { serializers: [] }));
    check('serializers', (assert) => assert.snapshot(2, { serializers: [(n) => n * 3, (n) => 'is ' + n] }));
    check('default serializers', (assert) => { snapshot.setDefaultSnapshotSerializers([String]); assert.snapshot([1, 2]); });
    check('own file', (assert) => assert.fileSnapshot('size ' + size, 'out/own.txt'));
    check('bad serializer', (assert) => assert.snapshot(1, { serializers: [1] }));
    check('throwing serializer', (assert) => assert.snapshot(1, { serializers: [() => { throw new Error('no'); }] }));
    if (size === 2) check('added later', (assert) => assert.snapshot(1));
  `,
  'moved.cjs': `
    const { snapshot, test } = require('node:test');
    snapshot.setResolveSnapshotPath((file) => require('node:path').join(file, '../snapshots/all.cjs'));
    test('moved', (t) => t.assert.snapshot(true));
  `,
});

function run(...args) {
  const { stdout, status } = spawnSync(process.execPath, args, { cwd: at('.'), encoding: 'utf8' });
  console.log([args.join(' '), ...(stdout.match(/^> .*/gm) ?? []), `exit ${status}`].join('\n').replaceAll(at('.'), ''));
}

run('shapes.cjs', '1');
run('--test-update-snapshots', 'shapes.cjs', '1');
for (const name of ['shapes.cjs.snapshot', 'out/own.txt']) console.log(fs.readFileSync(at(name), 'utf8'));
run('shapes.cjs', '1');
run('shapes.cjs', '2');
run('--test-update-snapshots', 'moved.cjs');
console.log(fs.readFileSync(at('snapshots/all.cjs'), 'utf8'));
