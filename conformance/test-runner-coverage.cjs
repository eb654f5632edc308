// The runner's coverage: tables, lcov, comments, globs, thresholds, source maps, and several processes together.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const project = require('./fixtures/project.cjs');

const { at } = project({
  'lib/sign.js': `module.exports = function sign(n) {
  if (n > 0) {
    return 1;
  }
  if (n < 0) {
    return -1;
  }
  /* node:coverage ignore next */
  if (n !== n) throw new RangeError();
  return 0;
};
/* node:coverage disable */
function unused() {
  return 1;
}
/* node:coverage enable */
function forgotten() {
  return 2;
}
`,
  'lib/Zero.js': 'module.exports = 0;\n',
  'lib/built.js': 'exports.a = () => 1;\nexports.b = () => {\n  return 2;\n};\n//# sourceMappingURL=built.map',
  'lib/built.map': {
    version: 3,
    sources: ['../src/built.ts'],
    sourcesContent: ['// Two.\nexport const a = () => 1;\nexport const b = () => {\n  return 2;\n};\n'],
    names: [],
    mappings: 'AACA,YAAiB,MAAM;AACvB,YAAiB;AACjB;AACA,CAAC',
  },
  'up.test.js': "require('node:test')('up', () => require('./lib/sign.js')(1) + require('./lib/built.js').a());",
  'down.test.js': "require('node:test')('down', () => require('./lib/sign.js')(-1 + require('./lib/Zero.js')));",
});

// Node loses the map of a script that has such characters in its path as the project's folder has.
const cwd = fs.mkdtempSync(`${require('node:os').tmpdir()}/coverage-`);
fs.cpSync(at(''), cwd, { recursive: true });
process.on('exit', () => fs.rmSync(cwd, { recursive: true }));

for (const args of [
  ['--test', '--test-reporter=tap', '--test-coverage-lines=99.5'],
  ['--test', '--test-reporter=lcov', '--enable-source-maps', '--test-coverage-exclude=*.test.js', 'up.test.js'],
  ['--test-coverage-include=**/sign.js', 'down.test.js'],
]) {
  const words = ['--experimental-test-coverage', ...args];
  const { stdout, status } = spawnSync(process.execPath, words, { cwd, encoding: 'utf8' });
  console.log(`${stdout.replace(/ \([\d.]+ms\)|^.*duration_ms.*\n/gm, '')}exit ${status}`);
}
