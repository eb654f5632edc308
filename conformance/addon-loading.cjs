// process.dlopen, importing an addon, and the flags and the condition that decide whether one loads.
const { spawnSync } = require('node:child_process');
const { copyFileSync, mkdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { compileAddon } = require('../examples/cures/build-addon.cjs');

const source = `${__dirname}/fixtures/addons/registering.c`;
const plain = compileAddon(source);
const folder = dirname(plain);

function attempt(label, ...args) {
  try {
    process.dlopen(...args);
    console.log(label, args[0].exports);
  } catch (error) {
    console.log(label, error.name, error.code, error.message.replace(/\/\S*\//, ''));
  }
}

attempt('replaced exports', { exports: {} }, plain);
attempt('with flags', { exports: {} }, plain, require('node:os').constants.dlopen.RTLD_NOW);
const announcing = compileAddon(source, ['-DANNOUNCES']);
attempt('announced', { exports: {} }, announcing);
attempt('announced earlier', { exports: {} }, announcing);
attempt('no entry', { exports: {} }, compileAddon(source, ['-DNO_ENTRY']));
attempt('an unknown symbol that is never called', { exports: {} }, compileAddon(source, ['-DNEEDS=nowhere']));
attempt('absent', { exports: {} }, join(folder, 'absent.node'));
writeFileSync(join(folder, 'text.node'), 'not a library');
attempt('text', { exports: {} }, join(folder, 'text.node'));
attempt('no file name', { exports: {} });

const home = join(folder, 'node_modules/dual é');
mkdirSync(home, { recursive: true });
copyFileSync(plain, join(home, 'native.node'));
writeFileSync(join(home, 'plain.js'), 'module.exports = "plain"');
writeFileSync(join(home, 'package.json'), '{"exports": {"node-addons": "./native.node", "default": "./plain.js"}}');

const script = `console.log(require('dual é'), process.permission?.has('addon'));
  try { require('./registering') } catch (error) { console.log(error.code) }`;
const confined = ['--permission', '--allow-fs-read=*'];
const importing = 'import("./registering.node").then((it) => console.log(Object.keys(it), it.default))';
for (const args of [
  ['-e', script],
  ['--no-addons', '-e', script],
  [...confined, '-e', script],
  [...confined, '--allow-addons', '-e', script],
  ['--experimental-addon-modules', '-e', importing],
]) {
  const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  console.log(args.slice(0, -2), stdout.trim().split('\n'));
}
