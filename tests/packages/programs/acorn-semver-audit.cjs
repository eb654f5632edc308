// Finds what a real file requires with acorn, and compares versions with semver.
const fs = require('node:fs');
const acorn = require('acorn');
const semver = require('semver');

function* nodes(node) {
  if (node?.type) yield node;
  for (const child of Object.values(node ?? {})) if (typeof child === 'object') yield* nodes(child);
}
const tree = acorn.parse(fs.readFileSync(require.resolve('express/lib/response.js'), 'utf8'), { ecmaVersion: 'latest' });
const required = [...nodes(tree)].filter((node) => node.callee?.name === 'require').map((node) => node.arguments[0].value);
console.log(required.join(' '));
try {
  acorn.parse('let a = {b: 1;', { ecmaVersion: 'latest' });
} catch (error) {
  console.log(error.name, error.message);
}
const versions = ['1.2.3', '1.10.0', '2.0.0-rc.1', '2.0.0', '0.9.9'];
console.log(semver.rsort(versions), semver.maxSatisfying(versions, '^1.2 || ~0.9'), semver.inc('2.0.0-rc.1', 'prerelease'));
