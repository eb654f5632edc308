// require gives an ES module's namespace, unless its graph has top-level await or leads back to the requirer.
const p = require('./fixtures/project.cjs')({
  'plain.mjs': 'export let count = 0; export const bump = () => ++count;',
  'default.mjs': 'export default "d"; export const other = 1;',
  'chosen.mjs': 'const value = [1]; export { value as "module.exports" };',
  'waits.mjs': 'globalThis.ran = true; await 0;',
  'reaches.mjs': 'import "./waits.mjs";',
  'throws.mjs': 'throw new RangeError("once");',
  'cycle.mjs': 'import "./cycle.cjs";',
  'cycle.cjs': 'require("./cycle.mjs");',
});
const attempt = (name) => { try { return p.require(name); } catch (error) { return error.code ?? `${error}`; } };
const plain = attempt('./plain.mjs');
plain.bump();
console.log(plain.count, Object.keys(plain), Object.keys(attempt('./default.mjs')), attempt('./chosen.mjs'));
console.log(attempt('./reaches.mjs'), globalThis.ran, attempt('./throws.mjs'), attempt('./throws.mjs'));
p.import('./plain.mjs').then(async (imported) => {
  console.log(imported === plain, await p.import('./cycle.mjs').catch((error) => error.code));
});
