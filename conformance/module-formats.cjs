// JSON, data: URLs, import.meta, syntax detection, and files with a byte order mark, CRLF or a hashbang.
const p = require('./fixtures/project.cjs')({
  'data.json': '\ufeff{"a": 1}\r\n',
  'bad.json': '{"a": ',
  'script.js': '#!/usr/bin/env node\r\nmodule.exports = typeof require;\r\nreturn;\r\n',
  'marked.js': '\ufeffexports.line = new Error().stack.split("\\n")[1].match(/:(\\d+):\\d+\\)$/)[1];',
  'detected.js': 'const require = 1; export default require;',
  'meta.mjs': 'export default [import.meta.url, import.meta.dirname, import.meta.filename, import.meta.main, import.meta.resolve("./none.js"), import.meta.resolve("fs")];',
  'strict/package.json': { type: 'commonjs' },
  'strict/esm.js': 'export default 1;',
  'typo.js': 'const a = 1;\nconst b = a a;\n',
  'notes.txt': 'text',
  'named.mjs': 'import { nothing } from "./detected.js";',
});
process.removeAllListeners('warning');
const json = { with: { type: 'json' } };
const show = async (...args) => {
  const outcome = await p.import(...args).then((module) => JSON.stringify(module.default), (error) => `${error.name} ${error.code} ${error.message}`);
  console.log(`${args[0]}: ${p.hideRoot(outcome)}`);
};
(async () => {
  console.log((await p.import('./data.json', json)).default === p.require('./data.json'), p.require('./marked.js').line);
  try { p.require('./bad.json'); } catch (error) { console.log(error.name, p.hideRoot(error.message).split(':')[0]); }
  try { p.require('./typo.js'); } catch (error) { console.log(p.hideRoot(error.stack).split('\n').slice(0, 5).join('\n')); }
  for (const name of ['data.json', 'script.js', 'detected.js', 'meta.mjs?q#f', 'strict/esm.js', 'notes.txt', 'named.mjs']) await show(`./${name}`);
  await show('./script.js', json);
  await show('./data.json', { with: { type: 'css' } });
  await show('data:text/javascript,export default 1 %2B 1');
  await show('data:application/json;base64,WzNd', json);
  await show('data:text/javascript,import "./x.js"');
  await show('https://localhost/x.js');
})();
