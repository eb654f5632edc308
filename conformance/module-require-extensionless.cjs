// A required file with no extension is judged by its syntax, whatever its package's `type` says. The entry point is not.
const { execFileSync } = require('node:child_process');
const script = 'console.log(typeof require)';
const { at } = require('./fixtures/project.cjs')({
  'esm/package.json': { type: 'module' },
  'esm/script': script,
  'esm/module': 'export const n = 1',
  'cjs/package.json': { type: 'commonjs' },
  'cjs/module': 'export const n = 2',
});

require(at('esm/script'));
console.log(require(at('esm/module')).n, require(at('cjs/module')).n);
console.log(execFileSync(process.execPath, [at('esm/script')], { encoding: 'utf8' }));
