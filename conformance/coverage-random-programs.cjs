// Block coverage of seeded random programs: every range, count and function name, taken before and after they resume.
// Arguments: the first seed, how many, and `show` to print each program and its ranges in place of digests.
const { createHash } = require('node:crypto');
const { Session } = require('node:inspector/promises');
const vm = require('node:vm');

const [first = 1, count = 150] = process.argv.slice(2, 4).map(Number);
const shows = process.argv[4] === 'show';

function generator(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 8) % limit;
  };
}

function program(seed) {
  const below = generator(seed);
  const pick = (...choices) => choices[below(choices.length)];
  const make = (...choices) => pick(...choices.filter(Boolean))();
  let lastName = 0;
  const name = () => `n${++lastName}`;
  const gap = () => pick('', ' ', ' ', '\n', '\r\n', ' /* é😀 ) */ ');
  const inside = (at, changes) => ({ ...at, depth: at.depth - 1, ...changes });
  const fresh = (at, changes) => ({ depth: at.depth - 1, labels: [], canReturn: true, ...changes });

  function callable(at) {
    const body = (changes) => list(fresh(at, changes));
    return make(
      () => `function (${pick('', 'a', 'a = c() || 1')}) {${body()}}`,
      () => `function ${name()}() {${body()}}`,
      () => `() => {${body()}}`,
      () => `a => (${expression(fresh(at))})`,
      () => `async () => ${operand(fresh(at, { isAsync: true }))}`,
      () => `async function () {${body({ isAsync: true })}}`,
      () => `function* () {${body({ isGenerator: true })}}`,
      () => `async function* () {${body({ isAsync: true, isGenerator: true })}}`,
    );
  }

  function member(at) {
    const prefix = pick('', '', 'static ');
    return make(
      () => `${prefix}${pick('', '#')}${name()} = ${expression(fresh(at))};`,
      () => `${prefix}${name()};`,
      () => `${prefix}${pick('m', 'get g', '[c()]')}() {${list(fresh(at))}}`,
      () => `static {${list(fresh(at, { canReturn: false }))}}`,
    );
  }

  const operand = (at) => (at.depth <= 0 || below(2) ? pick('c()', 'c()', '(c())', 't()') : `(${expression(at)})`);

  function expression(outer) {
    if (outer.depth <= 0) return 'c()';
    const at = inside(outer);
    const chain = (operators) => operand(at) + operators.map((it) => gap() + it + gap() + operand(at)).join('');
    return make(
      () => chain([pick('&&', '||', '??')]),
      () => chain([pick('&&', '||'), pick('&&', '||')]),
      () => chain(['??', '??']),
      () => chain(['?', ':']),
      () => chain(['?', ':', '?', ':']),
      () => `!${operand(at)}`,
      () => `o()${gap()}?.${pick('a', 'f()', `[${operand(at)}]`, 'a?.b.c', `f?.(${operand(at)})`)}`,
      () => `call(${callable(at)})`,
      () => `call(${callable(at)}, ${callable(at)})`,
      () => `call(held.${name()} = ${pick(callable(at), `(${callable(at)})`)})`,
      () => `call({ k: c() ? ${callable(at)} : 0, m() {${list(fresh(at))}} }.m)`,
      () => `call(class {${pick('', `constructor() {${list(fresh(at))}}`)}${member(at)}${gap()}${member(at)}})`,
      at.isAsync && (() => `await ${operand(at)}`),
      at.isGenerator && (() => `yield ${operand(at)}`),
      at.isGenerator && (() => 'yield* [1, 2]'),
    );
  }

  const block = (at) => `{${list(at)}}`;
  const body = (at) => (below(3) ? block(at) : statement(at));

  function loop(outer) {
    const at = inside(outer, { inLoop: true, inBreakable: true });
    return make(
      () => `while (c())${gap()}${body(at)}`,
      () => `do ${body(at)} while (c());`,
      () => `for (${pick('var', 'let')} ${name()} = 0; c(); )${gap()}${body(at)}`,
      () => `for (${pick('var', 'const')} ${name()} ${pick('of', 'in')} items())${gap()}${body(at)}`,
      at.isAsync && (() => `for await (const ${name()} of items()) ${body(at)}`),
    );
  }

  function statement(outer) {
    const at = inside(outer);
    const label = name();
    const labeled = { ...at, labels: [...at.labels, label] };
    const clause = (head) => `${head}:${list({ ...at, inBreakable: true })}`;
    const nests = at.depth > 0;
    return make(
      () => `void (${expression(outer)});`,
      () => `var ${name()} = ${expression(outer)}${gap()};`,
      () => pick('t();', 't();', ';', 'if (c()) throw 1;'),
      at.isAsync && (() => `await t()${gap()};`),
      at.isGenerator && (() => 'yield;'),
      at.canReturn && (() => `${pick('', 'if (c()) ')}return${pick('', ` ${operand(at)}`)};`),
      at.inBreakable && (() => pick('break;', 'if (c()) break;')),
      at.inLoop && (() => pick('continue;', 'if (c()) { continue; }')),
      at.labels.length > 0 && (() => `if (c()) break ${pick(...at.labels)};`),
      nests && (() => block(at)),
      nests && (() => `if (${expression(at)})${gap()}${body(at)}`),
      nests && (() => `if (${pick('c()', 'c()', 'true', '0')}) ${block(at)}${gap()}else ${body(at)}`),
      nests && (() => loop(at)),
      nests && (() => loop(outer)),
      nests && (() => `${label}: ${make(() => block(labeled), () => loop(labeled))}`),
      nests && (() => `switch (+c()) {${clause('case 0')}${clause('case 1')}${pick('', clause('default'))}}`),
      nests && (() => `try { t();${list(at)}}${gap()}catch ${pick('', '(e) ')}${block(at)}`),
      nests && (() => `try { t();${list(at)}}${pick('', ` catch ${block(at)}`)}${gap()}finally ${block(at)}`),
    );
  }

  function list(at) {
    const item = () =>
      below(12) ? statement(at) : pick(`let ${name()};`, `function ${name()}() { return c(); }`);
    return Array.from({ length: below(4) }, () => gap() + item()).join('') + gap();
  }

  const top = { depth: 4, labels: [], canReturn: true };
  return `call(function main() {${list(top)}${statement(top)}${list(top)}});`;
}

/** What the programs call. Its choices are seeded too. */
function helpers(seed) {
  const below = generator(-seed);
  const ignore = () => {};
  function callOnce(fn) {
    const result = /^class/.test(fn) ? new fn() : fn();
    result?.catch?.(ignore);
    for (let step = below(4); step > 0; step--) result?.next?.().catch?.(ignore);
  }
  let calls = 0;
  return {
    held: {},
    c: () => [true, true, false, null][below(4)],
    t: () => (below(8) === 0 ? JSON.parse('') : true),
    o: () => [null, { a: { b: {} }, f: ignore }, { f: ignore }][below(3)],
    items: () => [1, 2].slice(below(3)),
    call(fn) {
      for (let times = calls++ === 0 ? 5 : calls < 200 && below(3); times > 0; times--) {
        try {
          callOnce(fn);
        } catch {}
      }
    },
  };
}

async function main() {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  const describe = ({ functionName, isBlockCoverage, ranges }) =>
    `${functionName} ${isBlockCoverage} ${ranges.map((it) => `${it.startOffset}-${it.endOffset}:${it.count}`).join(' ')}`;
  async function take() {
    const { result } = await session.post('Profiler.takePreciseCoverage');
    return result.find(({ url }) => url === 'random')?.functions.map(describe) ?? [];
  }
  for (let seed = first; seed < first + count; seed++) {
    const source = program(seed);
    Object.assign(globalThis, helpers(seed));
    vm.runInThisContext(source, 'random');
    const lines = await take();
    await new Promise(setImmediate);
    // V8 also lists a generator that was resumed only to end, though none of its counters has moved.
    const later = (await take()).filter((line) => !/ true \d+-\d+:0$/.test(line));
    const text = [...lines, 'then', ...later].join('\n');
    if (shows) console.log(`seed ${seed} ${JSON.stringify(source)}\n${text}`);
    else console.log(seed, createHash('sha256').update(text).digest('hex').slice(0, 8));
  }
}

main();
