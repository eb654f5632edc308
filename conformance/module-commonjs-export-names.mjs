// The names that `import` finds in a CommonJS module, before it runs.
import project from './fixtures/project.cjs';
const app = project({ 'r.cjs': 'exports.R = 1', 's.cjs': 'exports.S = 1' });
const [R, S] = ["require('./r.cjs')", "require('./s.cjs')"];
const defined = (descriptor) => `Object.defineProperty(exports, 'a', ${descriptor})`;
const looped = (body, setUp = `var r = ${R};`) => `${setUp} Object.keys(r).forEach(function (k) { ${body} exports[k] = r[k]; });`;
const guard = 'if (k === "default" || k === "__esModule") return;';
const values = [
  '{a, b: c, "d": true, e: f.g, h}', '{a: 1, b}', '{a: -b, c}', '{a: !b}', '{a: typeof b, c}', '{a: "".b}', '{a: [].b}',
  '{a: x => 1, b}', '{a: (x) => 1}', '{a: async () => 1}', '{a() {}, b}', '{get a() {}, b}', '{*a() {}}', '{[a]: b, c}',
  '{...a, b}', '{...a.b, c}', '{a, b}.a', '{a} || b', '({a})', 'exports = {a}',
  `{...${R}, ...${S}, a}`, `{...${R}.x, a}`, `{a: ${R}, b: ${S}}`, `{a: ${R}.x}`,
  `${R}()`, `${R}.a.b`, `${R} ? 1 : 2`, `(${R})`, `x || ${R}`, "require('./r.cjs', 1)", `${R}; module.exports = ${S}`,
];
const sources = [
  ...values.map((value) => `module.exports = ${value}`),
  'typeof exports.a === "function"', 'exports.a += 1', 'exports["a b"] = 1', 'exports["\\ud800"] = 1', 'module["exports"].a = 1',
  ...['{value: 1}', '{enumerable: true, value: 1}', '{enumerable: false, value: 1}', '{writable: true, value: 1}', 'd'].map(defined),
  ...['b', 'b.c', 'b["c"]', 'b.c.d', 'b()', '1'].map((value) => defined(`{enumerable: true, get: function () { return ${value}; }}`)),
  defined('{get() { return b; }}'), defined('{get: () => b}'),
  `tslib.__exportStar(${R}, exports)`, `0 && __export(${R})`, `{ __exportStar(${R}) }`, `(function () { __export(${R}) })()`,
  looped(guard), looped(''), looped("if (k !== 'default' && !exports.hasOwnProperty(k))"),
  looped(guard, `var r = _interopRequireWildcard(${R});`), looped(guard, `var x, r = ${R};`),
];
for (const [index, source] of sources.entries()) {
  app.write(`${index}.cjs`, `return;\n${source}`);
  const names = Object.keys(await app.import(`./${index}.cjs`));
  console.log(source, '->', names.filter((name) => name !== 'default' && name !== 'module.exports'));
}
