// The hooks of module.register run on their own thread, and serve every way of asking for a module.
const { spawnSync } = require('node:child_process');
const p = require('./fixtures/project.cjs')({
  'hooks.mjs': `
    import { readFileSync } from 'node:fs';
    import { isInternalThread, isMainThread, parentPort } from 'node:worker_threads';
    globalThis.leaked = true;
    export function initialize(data) { data?.port.postMessage([data.word, isInternalThread, isMainThread, parentPort]); }
    export async function resolve(specifier, context, next) {
      if (specifier === 'never') return new Promise(() => {});
      if (specifier === 'exit') process.exit(42);
      if (specifier === 'throws') throw Object.assign(new RangeError('no'), { code: 'MINE' });
      if (specifier === 'unchained') return { url: 'made:x' };
      return specifier.startsWith('made') ? { url: 'made:' + specifier, shortCircuit: true } : next(specifier);
    }
    let loads = 0;
    export async function load(url, context, next) {
      if (url.startsWith('made:')) return { format: 'module', source: 'export default ' + ++loads, shortCircuit: true };
      const result = await next(url);
      if (!url.includes('word')) return result;
      return { ...result, source: String(result.source ?? readFileSync(new URL(url))).replace('WORD', 'hooked') };
    }`,
  'word.cjs': 'module.exports = ["WORD", require("./word-inner.cjs"), require("./word.json"), typeof require("os").EOL]',
  'word-inner.cjs': 'module.exports = "WORD"',
  'word.json': '"WORD"',
  'imports-made.mjs': 'export { default } from "made-for-require"',
  'main.mjs': `
    import { once } from 'node:events';
    import { createRequire, register, registerHooks } from 'node:module';
    const { port1, port2 } = new MessageChannel();
    register('./hooks.mjs', import.meta.url, { data: { word: 'hello', port: port2 }, transferList: [port2] });
    console.log((await once(port1, 'message'))[0], globalThis.leaked);
    port1.close();
    console.log((await Promise.all([import('made'), import('made')])).map((it) => it.default));
    console.log(import.meta.resolve('made'), import.meta.resolve('./absent.js').endsWith('/absent.js'));
    console.log(createRequire(import.meta.url)('./imports-made.mjs').default, (await import('./word.cjs')).default);
    for (const name of ['throws', 'unchained']) await import(name).catch((error) => console.log(error.name, error.code));
    try { import.meta.resolve('never'); } catch (error) { console.log(error.code); }
    try { register('./absent.mjs', import.meta.url); } catch (error) { console.log(error.code); }
    registerHooks({ resolve: (specifier, context, next) => next(specifier.replace('alias', 'made-by-both'), context) });
    console.log((await import('alias')).default);`,
  'worker.cjs': `new (require('worker_threads').Worker)('import("made").then((it) => console.log(it.default))', { eval: true })`,
});
for (const args of [
  ['main.mjs'],
  ['--loader', './hooks.mjs', 'worker.cjs'],
  ['--experimental-loader', './hooks.mjs', '-e', 'import("exit")'],
  ['--entry-url', 'data:text/javascript,console.log(import.meta.main)'],
  ['--loader', './absent.mjs', '-e', 'console.log("unreached")'],
]) {
  const { stdout, status } = spawnSync(process.execPath, args, { cwd: p.at('.'), encoding: 'utf8' });
  console.log(`${stdout}status ${status}`);
}
