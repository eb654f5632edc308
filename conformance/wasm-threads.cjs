// Workers share a module and a memory. A module's waits meet those of Atomics, and terminate() ends them.
const { once } = require('node:events');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const assemble = require('./fixtures/wasm.cjs');

const instantiate = (module, memory) => new WebAssembly.Instance(module, { env: { memory } }).exports;

async function main() {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 4, shared: true });
  const module = await WebAssembly.compile(assemble({
    imports: [['memory', 'memory', { min: 1, max: 4, shared: true }]],
    funcs: {
      begin: ['->', 'i32.const 32 i32.const 0 i32.const 1 i64.const 0 wait32 0 i32.store 0'],
      wait: ['i32 i32 i64 -> i32', 'local.get 0 local.get 1 local.get 2 wait32 4'],
      wait64: ['i64 -> i32', 'i32.const 16 local.get 0 i64.const 1000 wait64 0'],
      notify: ['i32 -> i32', 'local.get 0 i32.const 1 notify 0'],
      grow: ['-> i32', 'i32.const 1 memory.grow'],
      spin: ['->', 'loop void br 0 end'],
    },
    start: 0,
  }));
  const own = instantiate(module, memory), words = new Int32Array(memory.buffer);
  console.log(WebAssembly.Module.exports(module).length, Object.keys(own).length, words[8]);
  console.log(own.wait(0, 1, -1n), own.wait(0, 0, 1000n), own.wait64(0n), own.wait64(1n << 40n), own.notify(0));
  assemble.show('unaligned', () => own.wait(1, 0, 0n));
  assemble.show('outside', () => own.wait(65532, 0, 0n));
  assemble.show('unshared', () => structuredClone(new WebAssembly.Memory({ initial: 0 })));

  const start = async (name, ...args) => {
    const worker = new Worker(__filename, { workerData: { module, memory, name, args } });
    await once(worker, 'message');
    return worker;
  };
  const waiter = await start('wait', 0, 0, -1n), woken = once(waiter, 'message');
  while (Atomics.notify(words, 1) === 0);
  console.log('woken by Atomics', await woken);
  const { value } = Atomics.waitAsync(words, 2, 0);
  console.log(own.notify(8), await value);

  await once(await start('grow'), 'exit');
  console.log(words.byteLength, memory.buffer.byteLength, Object.isFrozen(memory.buffer), own.grow());
  const endless = await Promise.all([start('spin'), start('spin'), start('wait', 0, 0, -1n)]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  console.log(await Promise.all(endless.map((worker) => worker.terminate())));
}

if (isMainThread) main();
else {
  const exports = instantiate(workerData.module, workerData.memory);
  parentPort.postMessage('ready');
  const result = exports[workerData.name](...workerData.args);
  parentPort.postMessage(result);
}
