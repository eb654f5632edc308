// Acorn parses the source of its own parser's methods.
const load = require('node:module').createRequire(`${__dirname}/../../tests/packages/`);
const { Parser, parse } = load('acorn');
const methods = Object.values(Parser.prototype).filter((value) => typeof value === 'function');
const source = methods.map((method, i) => `const method${i} = ${method};`).join('\n');
let statements = 0;
for (let round = 0; round < 5; round++)
  statements += parse(source, { ecmaVersion: 2022, locations: true }).body.length;
console.log(`${statements}`);
