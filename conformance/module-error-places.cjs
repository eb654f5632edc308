// Errors that are found after parsing still point at the line that has the mistake.
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { Script } = require('node:vm');

const sources = [
  'let a;\nlet b;\nlet a;',
  'function f() {\n  const { b: a } = 1;\n  { let a; }\n  class a {}\n}',
  '{\n  let a;\n  if (1) {\n    var a;\n  }\n}',
  'switch (1) {\n  case 0: let a;\n  case 1: function a() {}\n}',
  'const a = 1,\n  a = 2;',
];
for (const source of sources) {
  try {
    new Script(source, { filename: 'clash.js' });
  } catch (error) {
    console.log(error.stack.split('\n', 2), error.message);
  }
}

const folder = mkdtempSync(join(tmpdir(), 'places-'));
writeFileSync(join(folder, 'a.mjs'), 'export const a = 1;');
writeFileSync(join(folder, 'b.mjs'), "\n\nimport { a, b } from './a.mjs';");
import(join(folder, 'b.mjs'))
  .catch((error) => console.log(error.name, /b\.mjs:\d+/.exec(error.stack)[0]))
  .finally(() => rmSync(folder, { recursive: true }));
