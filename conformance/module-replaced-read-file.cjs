// Tools replace `fs.readFileSync` to change what `require` loads, or to load it from an archive.
const fs = require('node:fs');
const Module = require('node:module');
const os = require('node:os');
const path = require('node:path');

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'replaced-')));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
const at = (name) => path.join(folder, name);
for (const name of ['a.js', 'b.js', 'c.js', 'd.js']) fs.writeFileSync(at(name), 'exports.from = "disk"');
fs.writeFileSync(at('a.json'), '"disk"');
fs.writeFileSync(at('a.mjs'), 'export const from = "disk"');

const { readFileSync } = fs;
fs.readFileSync = (file, options) => {
  if (file === at('archive.zip/index.js')) return 'exports.from = "archive"';
  if (file === at('c.js')) throw new RangeError('refused');
  const contents = readFileSync(file, options);
  return typeof contents === 'string' ? contents.replace('disk', 'tool') : contents;
};
const resolveFilename = Module._resolveFilename;
Module._resolveFilename = (request, ...rest) =>
  request === 'zipped' ? at('archive.zip/index.js') : resolveFilename(request, ...rest);

console.log(require(at('a.js')), require(at('a.json')), require(at('a.mjs')).from, require('zipped'));
try {
  require(at('c.js'));
} catch (error) {
  console.log(error.message);
}
const hooks = Module.registerHooks({ load: (url, context, next) => next(url, context) });
console.log(require(at('b.js')));
hooks.deregister();
fs.readFileSync = readFileSync;

const binding = process.binding('fs');
const { readFileUtf8 } = binding;
binding[readFileUtf8.name] = (...args) => readFileUtf8(...args).replace('disk', 'binding');
console.log(require(at('d.js')));
