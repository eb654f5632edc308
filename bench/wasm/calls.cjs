// Three million calls into a module, each of which calls back.
const { run } = require('../../conformance/fixtures/wasm.cjs');

const parts = {
  imports: [['next', 'func', 'i32 -> i32']],
  funcs: { step: ['i32 -> i32', 'local.get 0 call 0'] },
};
const { step } = run(parts, { next: (count) => count + 1 });
let count = 0;
while (count < 3e6) count = step(count);
console.log(count);
