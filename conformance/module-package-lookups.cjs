// `findPackageJSON`, and what `enableCompileCache` promises whether or not there is a cache.
const { constants, enableCompileCache, findPackageJSON, getCompileCacheDir } = require('node:module');
const { pathToFileURL } = require('node:url');
const { at, hideRoot } = require('./fixtures/project.cjs')({
  'package.json': { name: 'app' },
  'src/main.js': '',
  'node_modules/@scope/tool/package.json': { name: '@scope/tool', exports: { '.': './dist/index.js' } },
  'node_modules/@scope/tool/dist/package.json': { type: 'module' },
  'node_modules/@scope/tool/dist/index.js': '',
});

const main = at('src/main.js');
for (const args of [['./main.js', main], ['..', pathToFileURL(main)], ['@scope/tool', main], [pathToFileURL(at('node_modules/@scope/tool/dist/index.js'))], ['missing', main], ['.', 1], []]) {
  try {
    console.log(hideRoot(findPackageJSON(...args)));
  } catch (error) {
    console.log(error.code);
  }
}

console.log({ ...constants.compileCacheStatus }, getCompileCacheDir());
try {
  enableCompileCache(1);
} catch (error) {
  console.log(error.code);
}
