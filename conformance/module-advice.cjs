// What the loader says about cycles, top-level await, and code that confuses the two kinds of module.
const { registerHooks } = require('node:module');
const p = require('./fixtures/project.cjs')({
  'a.cjs': 'require("./b.cjs"); exports.late = 1',
  'b.cjs': 'require("./a.cjs").late',
  'cycle.mjs': 'import "./cycle.cjs"',
  'cycle.cjs': 'require("./cycle.mjs")',
  'other.mjs': 'import "./other.cjs"',
  'other.cjs': 'require("./other.mjs")',
  'waits.mjs': 'await 1',
  'both.mjs': 'await 1; require("os")',
  'renames.mjs': 'import { absent as other } from "./a.cjs"',
  'typed/package.json': '{ "type": "module" }',
  'typed/old.js': 'module.exports = 1',
  'typeless/package.json': '{}',
  'typeless/new.js': 'export {}',
  'node_modules/pkg/package.json': '{ "exports": { "./x/*": "./*", "./y": { "mine": "./mine.js", "default": "./z.js" } } }',
  'node_modules/pkg/z.js': '',
  'node_modules/pkg/mine.js': 'module.exports = "mine"',
  'text.words': 'from the file',
});
const show = ({ code, message }) => console.log(code, p.hideRoot(message));
process.on('warning', show);
(async () => {
  console.log(Object.getPrototypeOf(p.require('./a.cjs')) === Object.prototype);
  await new Promise(setImmediate);
  for (const name of ['./cycle.mjs', './other.cjs', './waits.mjs']) await Promise.try(p.require, name).catch(show);
  for (const name of ['./both.mjs', './renames.mjs', './typed/old.js', './typeless/new.js', 'pkg/x//z.js']) {
    await p.import(name).catch(show);
    await new Promise(setImmediate);
  }
  // A hook may choose the conditions, and does not displace a handler in require.extensions.
  registerHooks({ resolve: (specifier, context, next) => next(specifier, { conditions: ['mine'] }) });
  require.extensions['.words'] = (module) => { module.exports = 'from the handler'; };
  console.log(p.require('pkg/y'), p.require('./text.words'));
})();
