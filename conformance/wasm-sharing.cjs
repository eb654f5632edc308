// Instances share memories, tables, globals, functions and tags, however they were made.
const { run, show } = require('./fixtures/wasm.cjs');

const memory = new WebAssembly.Memory({ initial: 1, maximum: 8 });
const user = (memory, hook = () => {}) => run({
  imports: [['hook', 'func', '->'], ['memory', 'memory', { min: 1 }]],
  funcs: {
    grow: ['-> i32', 'i32.const 1 memory.grow call 0'],
    sizeAfterHook: ['-> i32', 'call 0 memory.size'],
    fill: ['i32 ->', 'local.get 0 i32.const 7 i32.const 4 memory.fill'],
  },
  reexports: { memory: ['memory', 0] },
}, { hook, memory });
let buffer = memory.buffer;
const first = user(memory, () => console.log('in the hook', buffer.byteLength, memory.buffer.byteLength));
const second = user(memory, () => first.grow());
console.log(first.memory === memory, second.sizeAfterHook());
memory.grow(1);
second.fill(2 * 65536);
console.log(new Uint8Array(memory.buffer, 2 * 65536, 5));
buffer = memory.buffer;
console.log(memory.grow(0), buffer.detached);
show('transfer', () => memory.buffer.transfer());
show('too small', () => run({ imports: [['memory', 'memory', { min: 4 }]] }, { memory }));
show('large enough by now', () => run({ imports: [['memory', 'memory', { min: 3, max: 8 }]] }, { memory }));
const own = run({ memory: { min: 1 }, funcs: { size: ['-> i32', 'memory.size'] } });
console.log(user(own.memory).grow(), own.size(), own.memory.buffer.byteLength);

const constant = (number) => run({ memory: { min: 0 }, funcs: { get: ['-> i32', `i32.const ${number}`] } }).get;
const table = new WebAssembly.Table({ element: 'anyfunc', initial: 2 }), one = constant(1);
table.set(0, one);
const caller = () => run({ imports: [['table', 'table', { min: 2 }]], funcs: { none: ['-> i32', 'i32.const 0'], at: ['i32 -> i32', 'local.get 0 call_indirect 0 0'] } }, { table });
const [left, right] = [caller(), caller()];
table.set(1, constant(2));
table.grow(1, right.none);
console.log(left.at(0), right.at(1), left.at(2), table.get(0) === one, table.get(2) === right.none, table.length);
table.set(1, left.at);
show('wrong signature', () => left.at(1));
table.set(0, one);
table.set(1, one);
table.set(0, constant(3));
table.set(2, constant(4));
table.set(0, constant(5));
console.log('replaced', [0, 1, 2].map((index) => [left.at(index), table.get(index)()]));
const copier = run({ table: { min: 2 }, funcs: { none: ['-> i32', 'i32.const 0'], copy: ['->', 'i32.const 1 i32.const 0 table.get 0 table.set 0'], second: ['-> i32', 'i32.const 1 call_indirect 0 0'] } });
copier.table.set(0, constant(6));
copier.copy();
for (const number of [7, 8]) copier.table.set(0, constant(number));
console.log('copied', copier.second());
const importer = run({ memory: { min: 0 }, imports: [['f', 'func', '-> i32']], funcs: { next: ['-> i32', 'call 0 i32.const 1 i32.add'] }, reexports: { again: ['func', 0] } }, { f: one });
console.log(importer.next(), importer.again === one);
show('wrong import', () => run({ imports: [['f', 'func', '-> i64']] }, { f: one }));
const square = run({ funcs: { f: ['v128 -> v128', 'local.get 0 local.get 0 i32x4.mul'] } }).f;
console.log(run({ memory: { min: 0 }, imports: [['f', 'func', 'v128 -> v128']], funcs: { g: ['-> i32', 'i32.const 6 i32x4.splat call 0 i32x4.extract_lane 1'] } }, { f: square }).g());

const bump = (index) => `global.get ${index} i32.const 1 i32.add global.set ${index}`;
const counter = () => run({ global: ['mut i32', 'i32.const 0'], funcs: { bump: ['->', bump(0)] } });
const [a, b] = [counter(), counter()];
const both = run({
  imports: [['hook', 'func', '->'], ['a', 'global', 'mut i32'], ['b', 'global', 'mut i32']],
  funcs: { bump: ['-> i32 i32', `${bump(0)} ${bump(1)} call 0 global.get 0 global.get 1`] },
}, { a: a.global, b: b.global, hook() { a.bump(); b.bump(); b.global.value *= 10; } });
console.log(both.bump(), both.bump(), a.global.value, b.global.value);
const shared = new WebAssembly.Global({ value: 'i32', mutable: true }, 100);
const crowd = Array.from({ length: 40 }, () => run({ imports: [['shared', 'global', 'mut i32']], funcs: { bump: ['->', bump(0)] } }, { shared }));
for (const each of crowd) each.bump();
console.log(shared.value);
const twice = run({ memory: { min: 0 }, imports: [['shared', 'global', 'mut i32'], ['shared', 'global', 'mut i32']], funcs: { bump: ['->', `${bump(0)} ${bump(1)}`] } }, { shared });
twice.bump();
console.log(shared.value);

const source = run({ tag: 'i32', funcs: { raise: ['->', 'i32.const 9 throw 0'] } });
console.log(run({ memory: { min: 0 }, imports: [['raise', 'func', '->'], ['tag', 'tag', 'i32']], funcs: { f: ['-> i32', 'try_table void 1 catch 0 0 call 0 end unreachable'] } }, source).f());

const view = new Uint8Array(run({ memory: { min: 1 } }).memory.buffer).fill(3);
Array.from({ length: 300 }, () => constant(0));
console.log('a buffer outlives its instance', view[65535]);
