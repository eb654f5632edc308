// Compiling from bytes and from responses, in each context, and from bytes that have been damaged.
const vm = require('node:vm');
const assemble = require('./fixtures/wasm.cjs');

const bytes = assemble({ memory: { min: 1 }, funcs: { seven: ['-> i32', 'i32.const 7'], stop: ['->', 'unreachable'] }, custom: [['note', [1, 2]], ['note', [3]]] });
const outcome = (promise) => promise.then((value) => `${value}`, (error) => `${error.name} ${error.code}`);

async function main() {
  console.log(WebAssembly.Module.customSections(new WebAssembly.Module(bytes), 'note').map((it) => [...new Uint8Array(it)]));
  const copy = bytes.slice(), compiling = WebAssembly.compile(copy);
  copy.fill(0);
  console.log(await outcome(compiling), await outcome(WebAssembly.compile(copy)), await outcome(WebAssembly.instantiate('text')));

  const headers = { 'content-type': 'application/wasm' };
  console.log((await WebAssembly.instantiateStreaming(Promise.resolve(new Response(bytes, { headers })))).instance.exports.seven());
  for (const source of [new Response(bytes), new Response(bytes, { headers, status: 404 }), bytes])
    console.log(await outcome(WebAssembly.compileStreaming(source)));

  console.log(await vm.runInNewContext(`WebAssembly.instantiate(bytes).then(({ instance: { exports } }) => {
    try { exports.stop(); } catch (error) {
      return [WebAssembly === outer, error instanceof Error, error instanceof WebAssembly.RuntimeError, exports.memory.buffer instanceof ArrayBuffer].join();
    }
  })`, { bytes, outer: WebAssembly }));
  assemble.show('forbidden', () => vm.runInNewContext('new WebAssembly.Module(bytes)', { bytes }, { contextCodeGeneration: { wasm: false } }));

  const strings = new WebAssembly.Module(assemble({
    types: [[0x5e, 0x77, 1]],
    from: 'wasm:js-string',
    imports: [['length', 'func', 'externref -> i32'], ['charCodeAt', 'func', 'externref i32 -> i32'], ['compare', 'func', 'externref externref -> i32']],
    funcs: {
      last: ['externref -> i32', 'local.get 0 local.get 0 call 0 i32.const 1 i32.sub call 1'],
      compare: ['externref externref -> i32', 'local.get 0 local.get 1 call 2'],
    },
  }), { builtins: ['js-string'] });
  const { last, compare } = new WebAssembly.Instance(strings, {}).exports;
  console.log(WebAssembly.Module.imports(strings), last('abc'), compare('a', 'b'), compare('b', 'b'), compare('b', 'a'));
  for (const value of ['', 5]) assemble.show('last', () => last(value));

  // Whatever is valid compiles, and whatever is not gets a CompileError. This module is one that Coil rewrites.
  const waits = assemble({ memory: { min: 1, max: 1, shared: true }, table: { min: 1 }, start: 0, funcs: { f: ['->', 'i32.const 0 i32.const 1 notify 8 drop'] } });
  let seed = Number(process.argv[2] ?? 1), disagreements = 0;
  const random = (below) => (seed = (seed * 48271) % 0x7fffffff) % below;
  for (let round = 0; round < 400; round++) {
    const damaged = waits.slice();
    damaged[8 + random(damaged.length - 8)] = random(2) ? random(12) : random(256);
    let hasCompiled = true;
    try {
      new WebAssembly.Module(damaged);
    } catch (error) {
      hasCompiled = error instanceof WebAssembly.CompileError ? false : error;
    }
    if (hasCompiled !== WebAssembly.validate(damaged)) disagreements++;
  }
  console.log('disagreements', disagreements);
}

main();
