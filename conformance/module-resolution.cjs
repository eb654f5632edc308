// require and import each follow their own conditions and rules, and fail with Node's codes and messages.
const fs = require('node:fs');
const p = require('./fixtures/project.cjs')({
  'package.json': { name: 'self', exports: { './me': './lib/me.js' }, imports: { '#dep': 'dual', '#lib/*': './lib/*.js' } },
  'lib/me.js': 'module.exports = "me"',
  'lib/a#b.js': 'module.exports = "hash"',
  'folder/index.js': 'module.exports = "index"',
  'folder.js': 'module.exports = "file"',
  'node_modules/dual/package.json': {
    exports: { '.': { import: './m.mjs', require: './c.js' }, './x/*': './x/*.js', './x/secret': null, './bad': '../c.js' },
  },
  'node_modules/dual/m.mjs': 'export default "esm"',
  'node_modules/dual/c.js': 'module.exports = "cjs"',
  'node_modules/dual/x/one.js': 'module.exports = "one"',
  'node_modules/@s/old/package.json': { main: 'lib/start' },
  'node_modules/@s/old/lib/start.js': 'module.exports = "old"',
  'node_modules/lost/package.json': { main: 'nowhere.js' },
  'node_modules/.store/linked/node_modules/linked/index.js': 'module.exports = require("peer")',
  'node_modules/.store/linked/node_modules/peer.js': 'module.exports = "peer"',
  'node_modules/broken/package.json': '{ "main": ',
});
fs.symlinkSync('.store/linked/node_modules/linked', p.at('node_modules/linked'));
const describe = (error) => `${error.code}: ${p.hideRoot(error.message).split('\nDid you mean')[0]}`;
const specifiers = [
  ...['dual', 'dual/x/one', 'dual/x/secret', 'dual/bad', '@s/old', '@s/old/lib/start', 'lost', 'linked', 'absent'],
  ...['self/me', '#dep', '#lib/me', '#none', './folder', './folder/', './lib/a#b.js', './lib/a%23b.js', 'node:absent'],
];
(async () => {
  for (const specifier of specifiers) {
    try { console.log(`require ${specifier}: ${p.require(specifier)}`); } catch (error) { console.log(`require ${specifier}: ${describe(error)}`); }
    console.log(`import ${specifier}: ${await p.import(specifier).then((module) => module.default, describe)}`);
  }
  try { p.require('broken'); } catch (error) { console.log(error.code, p.hideRoot(error.message).includes('<root>/node_modules/broken/package.json')); }
  p.write('node_modules/absent/index.js', 'module.exports = "installed later"');
  console.log(p.require('absent'));
})();
