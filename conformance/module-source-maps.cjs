// With source maps on, a module's map can be found, and stack traces show original positions.
const { SourceMap, findSourceMap, setSourceMapsSupport } = require('node:module');
const map = { version: 3, sources: ['src/original.ts'], names: [], mappings: ';AASI' };
const thrower = (url) => `exports.fail = function fail() {\nthrow new Error("mapped");\n};\n//# sourceMappingURL=${url}\n`;
const p = require('./fixtures/project.cjs')({
  'file.js': thrower('file.js.map'),
  'file.js.map': map,
  'inline.js': thrower(`data:application/json;base64,${btoa(JSON.stringify(map))}`),
  'broken.js': thrower('broken.js'),
});
setSourceMapsSupport(true);
for (const name of ['file.js', 'inline.js', 'broken.js']) {
  try { p.require(`./${name}`).fail(); } catch (error) { console.log(p.hideRoot(error.stack).match(/<root>[^:]*:\d+/)[0]); }
  console.log(p.hideRoot(findSourceMap(p.at(name))?.findEntry(1, 6).originalSource));
}
console.log(new SourceMap(map).findOrigin(2, 3), new SourceMap(map).findEntry(0, 0));
