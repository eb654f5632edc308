// --require and --import resolve from the working directory and run first; a worker's open files close with it.
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import project from './fixtures/project.cjs';
const p = project({
  'first.cjs': 'globalThis.order = [`required ${module.isPreloading}`];',
  'second.mjs': 'await 0; order.push(`imported ${import.meta.main}`);',
  'main.js': `import { openSync } from 'node:fs';
    import { parentPort } from 'node:worker_threads';
    parentPort.postMessage([[...order, import.meta.main], openSync(import.meta.filename)]);
    await new Promise(() => {});`,
});
process.chdir(p.at('.'));
const worker = new Worker('./main.js', { execArgv: ['--import', './second.mjs', '-r', './first.cjs', '--no-warnings'] });
const [[[order, fd]], [code]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
console.log(order, code);
try { fstatSync(fd); } catch (error) { console.log(error.code); }
