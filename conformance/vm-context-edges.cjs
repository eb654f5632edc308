// What a sandbox inherits, the text of a compiled function, a context's importer, and memory by context.
const vm = require('node:vm');
process.removeAllListeners('warning');
console.log(vm.runInNewContext('"use strict"; [x, "x" in this, x = 2].join()', Object.create({ x: 1 })));
try {
  vm.runInNewContext('"use strict"; x = 2', Object.defineProperty({}, 'x', { value: 1 }));
} catch (error) {
  console.log(error.message);
}
console.log(`${vm.compileFunction('function inner() {}\nreturn `${inner}`', ['a', 'b'])}`);
console.log(vm.compileFunction('function inner() {}\nreturn `${inner}`')());
try {
  vm.runInThisContext('  throw new Error()', { filename: 'shifted.js', columnOffset: 50 });
} catch (error) {
  console.log(error.stack.split('\n').slice(0, 3));
}

(async () => {
  const context = vm.createContext({}, { importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER });
  console.log((await vm.runInContext('Promise.resolve("import(\'node:path\')").then(eval)', context)).sep);
  vm.runInContext('var kept = Array.from({ length: 1e5 }, (_, n) => ({ n }))', context);
  const { other } = await vm.measureMemory({ mode: 'detailed', execution: 'eager' });
  console.log(other.filter(({ jsMemoryEstimate }) => jsMemoryEstimate > 2e6).length, context.kept.length);
})();
