// A word that is a keyword only in some places is an ordinary name in all the others.
// Each line has a letter for each word: it parses (y) or not (-), as sloppy code, as strict code,
// in a generator, in an async function, and as a module.
const vm = require('node:vm');
if (!vm.SourceTextModule) {
  const args = ['--experimental-vm-modules', '--no-warnings', __filename];
  process.exit(require('node:child_process').spawnSync(process.execPath, args, { stdio: 'inherit' }).status);
}

const words = 'async of let yield await get set static as from using target meta accessor \\u0061sync'.split(' ');
const places = String.raw`
var W; | let W; | const W = 1; | var a, W = 1; | var { W } = o; | var { W = 1 } = o; | var { a: W } = o; | var [W] = o;
var { ...W } = o; | var [...W] = o; | ({ W } = o); | ({ W = 1 } = o); | [W] = o; | ({ W }); | ({ W, a }); | ({ W: 1 });
({ W() {} }); | ({ get W() {} }); | ({ set W(a) {} }); | ({ async W() {} }); | ({ *W() {} }); | ({ async *W() {} });
W; | W = 1; | W += 1; | W++; | --W; | W / 2 / 3; | W /= 2; | W ** 2; | W.a; | W?.a; | W(); | W(a, ...b, c); | W({ a: 1 }, [b]);
W(a = 1); | W(/[)]/); | W(a)(b); | new W; | new W(a); | W${'`a`'}; | a.W; | a?.W; | a ? W : W; | W ? a : b; | W in a; | W instanceof a;
typeof W; | (W); | (W, W); | a = W | a = W↵b | W↵a | W↵(a); | W↵function f() {} | W↵a => a | a = W[0];
W => W; | (W) => W; | (W = 1) => W; | (...W) => W; | ({ W }) => W; | async W => W; | async (W) => W; | async (a = W) => a;
async ({ W }) => W; | async (...W) => W; | async (a = (W) => 1) => a; | W↵=> 1; | f(W => 1, W);
function W() {} | function* W() {} | async function W() {} | function f(W) {} | (function W() {}); | (function* W() {});
(async function W() {}); | (async function* W() {}); | class W {} | (class W {}); | (class W extends a {}); | class A extends W {}
class A { W } | class A { W; a } | class A { W = 1 } | class A { W() {} } | class A { W↵a() {} } | class A { W↵*a() {} }
class A { W↵#a } | class A { W↵[a] = 1 } | class A { static W } | class A { static W() {} } | class A { static W↵a() {} }
class A { get W() {} } | class A { async W() {} } | class A { #W } | class A { a = W } | class A { static { W; } }
W: a; | W: for (;;) break W; | W: for (;;) continue W; | try {} catch (W) {} | switch (W) { case W: W } | if (a) W; else W;
for (W in a); | for (W of a); | for ((W) of a); | for (W.a of b); | for (W; W; W); | for (W = 1; ; ); | for (var W of W);
for (let W of a); | for (const W in a); | for (W of => 1; ; ); | for (W => 1; ; ); | for await (W of a); | let a↵W | var a = 1↵W = 2
throw W; | yield W; | await W; | yield* W; | { using W = a; }
import W from 'm'; | import W, { a } from 'm'; | import * as W from 'm'; | import { W } from 'm'; | import { W, a } from 'm';
import { a as W } from 'm'; | import { W as a } from 'm'; | import { W as W } from 'm'; | import a from 'm' with { W: '' };
export var W; | export function W() {} | export class W {} | var W; export { W }; | var a; export { a as W }; | export { W } from 'm';
export * as W from 'm'; | export default W; | export default W | export default W => 1; | export default W(a); | export default W.a;
export default W↵function f() {} | export default function W() {} | export default class W {}`;

// Forms that sit beside the contextual words in the grammar.
const neighbours = String.raw`
async () => {}; | async (a,) => a; | async (a, ...b) => a; | async (...a,) => a; | async (...a, b) => a; | async (...a = 1) => a;
async (...[a, b]) => a; | async (...{ a }) => a; | async ({ a = 1 }, [b = 2] = []) => a; | async ({ a = 1 }); | async (a.b) => a;
async ({ a: b.c }) => a; | async ([a.b]) => a; | async ((a)) => a; | async (a, a) => a; | async (a += 1) => a; | async (1) => a;
async↵(a) => a; | async (a)↵=> a; | (async) (a) => a; | async (a)(b) => a; | a + async (b) => b; | new async (a) => a; | async?.(a) => a;
async (a = await b) => a; | async (eval) => 1; | async (eval = 1) => 1; | async (a) => { let a; }; | async ([a]) => { 'use strict'; };
export default async () => {}; | export default async a => a; | export default async function () {} | export default async function* () {}
(a.b) => a; | ({ a: b.c }) => a; | ([a.b]) => a; | ([...a.b]) => a; | ({ ...a.b }) => a; | (a += 1) => a; | ((a)) => a; | (eval = 1) => 1; | a + (b) => b;
yield /=/; | yield /a/g; | yield↵/a/g; | import { true as a, null as b } from 'm'; | var a; export { a as true, a as null };
export { null } from 'm'; | export * as null from 'm'; | export * as default from 'm'; | export * as 'a b' from 'm'; | class A { true; null = 1; static false }
class A { get #a() {} set #a(b) {} } | class A { get↵a() {} } | class A { static↵a } | class A { static async↵*a() {} } | class A { 'constructor'() {} }
var { true: a, null: b } = o; | ({ async↵a() {} }); | ({ get↵a() {} }); | if (a) let↵b; | if (a) let↵{} | do let↵while (0);`;

const ways = [
  (code) => new vm.Script(code),
  (code) => new vm.Script(`'use strict'; ${code}`),
  (code) => new vm.Script(`function* outer() { ${code}\n}`),
  (code) => new vm.Script(`async function outer() { ${code}\n}`),
  (code) => new vm.SourceTextModule(code),
];
function verdict(parse, code) {
  try {
    parse(code.replaceAll('↵', '\n'));
    return 'y';
  } catch (error) {
    return error.name === 'SyntaxError' ? '-' : error.name;
  }
}
const each = (list) => list.trim().split(/\n| \| /);
for (const place of each(places)) {
  const row = (parse) => words.map((word) => verdict(parse, place.replaceAll('W', word))).join('');
  console.log(...ways.map(row), place);
}
for (const code of each(neighbours)) console.log(ways.map((parse) => verdict(parse, code)).join(''), code);

const async = (...values) => JSON.stringify(values);
console.log(async({ limit: 2 }, [1], ...'ab'), String(async ({ a } = {}, ...b) => a));
(async ({ a = () => {} }, [b, ...c], d = class {}, ...e) => [a.name, b, c, d.name, e])({}, [1, 2], undefined, 3).then(console.log);
