// Jobs that wait for something outside the microtask queue, several at once and across turns of the loop.
const { register } = require('node:module');

require('node:v8').setFlagsFromString('--expose-gc');
const gc = require('node:vm').runInNewContext('gc');
const dataUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const keepAlive = setInterval(() => {}, 5);

async function atomics() {
  const cells = new Int32Array(new SharedArrayBuffer(12));
  const waits = [[0], [1], [2, 1]].map(([index, timeout]) => Atomics.waitAsync(cells, index, 0, timeout).value);
  console.log('third', await waits[2]);
  Atomics.notify(cells, 1);
  console.log('second', await waits[1]);
  Atomics.notify(cells, 0);
  console.log('first', await waits[0]);
}

async function cleanups() {
  const cleaned = [];
  const registry = new FinalizationRegistry((name) => cleaned.push(name));
  for (const name of ['one', 'two', 'three']) {
    registry.register({}, name);
    while (!cleaned.includes(name)) {
      await new Promise(setImmediate);
      gc();
    }
  }
  console.log(cleaned, registry.unregister({}));
}

async function imports() {
  register(
    dataUrl(`
      const pause = () => new Promise((resolve) => setTimeout(resolve, 1));
      export async function resolve(specifier, context, next) {
        if (!specifier.startsWith('slow:')) return next(specifier, context);
        await pause();
        if (specifier === 'slow:unresolved') throw new Error('from resolve');
        return { url: specifier, shortCircuit: true };
      }
      export async function load(url, context, next) {
        if (!url.startsWith('slow:')) return next(url, context);
        await pause();
        if (url === 'slow:unloaded') throw new Error('from load');
        const source = url === 'slow:leaf' ? 'export default {}' : 'export { default } from "slow:leaf"';
        return { format: 'module', source, shortCircuit: true };
      }`),
  );
  const [left, right, leaf] = await Promise.all(['left', 'right', 'leaf'].map((name) => import(`slow:${name}`)));
  console.log('one instance', left.default === leaf.default, right.default === leaf.default);
  for (const specifier of ['slow:unresolved', 'slow:unloaded', dataUrl('import "slow:unloaded"')]) {
    await import(specifier).catch((error) => console.log(error.message));
  }
}

atomics()
  .then(cleanups)
  .then(imports)
  .finally(() => clearInterval(keepAlive));
