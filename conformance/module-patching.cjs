// Tools replace the steps of require, and every later step goes through what they put there.
const Module = require('node:module');
const p = require('./fixtures/project.cjs')({ 'a.js': 'module.exports = ["VALUE", require("alias")]', 'b.up': 'hello', 'real.js': 'module.exports = "real"' });
const calls = [];
function spy(owner, name, change = (args) => args) {
  const original = owner[name];
  owner[name] = function (...args) {
    calls.push(name);
    return original.apply(this, change(args));
  };
}
spy(Module, '_load');
spy(Module, '_resolveFilename', ([request, ...rest]) => [request === 'alias' ? './real' : request, ...rest]);
spy(Module.prototype, 'load');
spy(Module.prototype, '_compile', ([source, ...rest]) => [source.replace('VALUE', 'patched'), ...rest]);
console.log(p.require('./a'), calls.join(' '));
p.require.extensions['.up'] = (module, file) => { module.exports = require('node:fs').readFileSync(file, 'utf8').toUpperCase(); };
console.log(p.require('./b'));

const a = p.require.cache[p.at('a.js')];
console.log(Object.keys(a), a.children.map((child) => p.hideRoot(child.id)), a.children[0].parent === a, a.loaded);
delete p.require.cache[p.at('a.js')];
console.log(p.require('./a') === a.exports);

const made = new Module('virtual');
made._compile('module.exports = [__filename, __dirname, this === exports]', '/virtual/file.js');
console.log(made.exports, Module.wrap('x'), Module._nodeModulePaths('/a/node_modules/b'));
console.log(Module.isBuiltin('test'), Module.isBuiltin('node:test'), require.resolve.paths('fs'));

import('node:path').then((namespace) => {
  require('node:path').sep = '|';
  const before = namespace.sep;
  Module.syncBuiltinESMExports();
  console.log(before, namespace.sep);
  require('node:path').sep = before;
});
