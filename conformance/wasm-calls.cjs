// Values, errors and exceptions cross between JavaScript and WebAssembly in both directions.
const { run, show } = require('./fixtures/wasm.cjs');

const through = (type, callee = (value) => value) =>
  run({ imports: [['f', 'func', `${type} -> ${type}`]], funcs: { f: [`${type} -> ${type}`, 'local.get 0 call 0'] } }, { f: callee }).f;
for (const [type, values] of Object.entries({
  i32: [2 ** 31, '7', undefined, { valueOf: () => 3 }, 1n],
  i64: [2n ** 63n, '5', 5],
  f32: [0.1, -0, NaN],
  f64: [0.1, -0, null],
  externref: [undefined, null, 5, -0, 2 ** 30, 1.5, 'text', [1], Symbol.iterator],
  funcref: [null, () => {}],
  v128: [1],
})) for (const value of values) show(type, () => through(type)(value));

const many = 'i32 '.repeat(12);
const pass = Array.from({ length: 12 }, (_, index) => `local.get ${index}`).join(' ');
const wide = (callee) => run({ imports: [['f', 'func', `${many} -> i32 i64`]], funcs: { f: [`${many} -> i32 i64`, `${pass} call 0`] } }, { f: callee }).f;
show('several results', () => wide((...args) => new Set([args[11], 2n]))(...Array(12).keys()));
show('too few results', () => wide(() => [1])());
show('results that are not iterable', () => wide(() => 7)());
show('simd', () => run({ funcs: { f: ['i32 -> i32', 'local.get 0 i32x4.splat local.get 0 i32x4.splat i32x4.mul i32x4.extract_lane 3'] } }).f(9));

const failing = run({
  memory: { min: 1 },
  table: { min: 1 },
  funcs: {
    none: ['->', 'i32.const 0 call_indirect 0 0'],
    stop: ['->', 'unreachable'],
    divide: ['i32 i32 -> i32', 'local.get 0 local.get 1 i32.div_s'],
    load: ['i32 -> i32', 'local.get 0 i32.load 0'],
    recurse: ['->', 'call 4'],
  },
});
for (const [name, ...args] of [['none'], ['stop'], ['divide', 1, 0], ['divide', -(2 ** 31), -1], ['load', 65533], ['load', -1], ['recurse']]) {
  try {
    failing[name](...args);
  } catch (error) {
    console.log(`${error}`, error instanceof WebAssembly.RuntimeError, /wasm:\/\/wasm\/\w{8}:wasm-function\[\d\]:0x/.test(error.stack) || name === 'recurse');
  }
}
console.log(failing.divide.name, failing.divide.length, failing.divide(7, 2));

const down = through('i32', (depth) => (depth === 0 ? 0 : down(depth - 1) + 1));
show('re-entered', () => down(100));
show('re-entered for ever', () => down(-1));
show('after that', () => down(3));

const tag = new WebAssembly.Tag({ parameters: ['i32', 'externref'] });
let thrower;
const handlers = run({
  imports: [['f', 'func', '->'], ['tag', 'tag', 'i32 externref'], ['js', 'tag', 'externref']],
  funcs: {
    raise: ['i32 externref ->', 'local.get 0 local.get 1 throw 0'],
    catchAny: ['-> i32', 'block void try_table void 1 catch_all 0 call 0 end i32.const 0 return end i32.const 1'],
    catchScripts: ['-> externref', 'try_table void 1 catch 1 0 call 0 end unreachable'],
    catchTag: ['-> i32 externref', 'try_table void 1 catch 0 0 call 0 end unreachable'],
    rethrow: ['->', 'block exnref try_table void 1 catch_all_ref 0 call 0 end return end throw_ref'],
  },
}, { f: () => thrower(), tag, js: WebAssembly.JSTag });
const caught = (work) => { try { work(); } catch (error) { return error; } };
const raised = caught(() => handlers.raise(4, 'four'));
console.log(raised instanceof WebAssembly.Exception, raised.is(tag), raised.getArg(tag, 0), raised.getArg(tag, 1));
for (const thrown of [new Error('own'), 'text', null, raised, new WebAssembly.Exception(tag, [5, 'five'])]) {
  thrower = () => { throw thrown; };
  console.log(handlers.catchAny(), caught(handlers.rethrow) === thrown);
  if (thrown instanceof WebAssembly.Exception) console.log(handlers.catchTag());
  else console.log(handlers.catchScripts() === thrown);
}
thrower = failing.stop;
show('a trap passes handlers', handlers.catchAny);

const boxes = run({
  types: [[0x5f, 1, 0x7f, 0]],
  funcs: { box: ['i32 -> anyref', 'local.get 0 struct.new 0'], open: ['anyref -> i32', 'local.get 0 ref.cast 0 struct.get 0 0'], same: ['anyref -> anyref', 'local.get 0'] },
});
const box = boxes.box(12);
console.log(typeof box, Object.getPrototypeOf(box), boxes.same(box) === box, boxes.open(through('externref')(box)));
show('not a box', () => boxes.open({}));
