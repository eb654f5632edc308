// A worker gets its data, arguments, environment and standard streams from its options.
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SHARE_ENV, Worker, setEnvironmentData } from 'node:worker_threads';
const start = (code, options) => new Worker(`const threads = require('node:worker_threads'); ${code}`, { eval: true, ...options });
const ask = async (expression, options) => (await once(start(`threads.parentPort.postMessage(${expression})`, options), 'message'))[0];
setEnvironmentData('key', { shared: 1 });
console.log(await ask('[threads.workerData, threads.getEnvironmentData("key"), threads.threadName, process.argv.slice(1), { ...process.env }]', { workerData: new Map([[1, 2]]), name: 'n', argv: [1], env: { ONLY: 1 } }));
await ask('process.env.COPIED = "yes"');
await ask('process.env.SHARED = "yes"', { env: SHARE_ENV });
console.log(process.env.COPIED, process.env.SHARED);

const shouter = start('process.stdin.on("data", (chunk) => console.log(`${chunk}`.toUpperCase()))', { stdin: true, stdout: true });
shouter.stdin.end('quiet');
console.log(JSON.stringify(await text(shouter.stdout)));
for (const [filename, options] of [['bare.js'], ['./x.js', { execArgv: ['--no-such-flag'] }], ['./x.js', { workerData: () => {} }]]) {
  try { new Worker(filename, options); } catch (error) { console.log(error.name, error.code); }
}
console.log((await once(new Worker('./no-such-worker.js'), 'error'))[0].code, await once(start('throw { plain: 1 }'), 'error'));
console.log(await ask('process.env.NODE_OPTIONS', { env: { NODE_OPTIONS: undefined } }));
