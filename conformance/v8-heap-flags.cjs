// --heap-prof and --heapsnapshot-signal, and a worker's snapshots and profiles.
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { json } = require('node:stream/consumers');
const { Worker } = require('node:worker_threads');

const ALLOCATE = `
  class Row { cells = [1, 2, 3]; }
  function loadRows() {
    globalThis.rows = [];
    for (let index = 0; index < 100000; index++) rows.push(new Row());
  }
  function makeGarbage() {
    for (let index = 0; index < 100000; index++) globalThis.last = new Row();
  }`;

function megabytesUnder(node, name, isInside = false) {
  const counts = isInside || node.callFrame.functionName === name;
  const own = counts ? node.selfSize / 1e6 : 0;
  return node.children.reduce((sum, child) => sum + megabytesUnder(child, name, counts), own);
}

function describe({ head, samples }) {
  const [kept, garbage] = ['loadRows', 'makeGarbage'].map((name) => megabytesUnder(head, name));
  return [head.callFrame.functionName, samples.length > 0, kept > 3 && kept < 25, garbage < 1];
}

function run(flags, source, inspect) {
  const cwd = fs.mkdtempSync(`${tmpdir()}/heap-`);
  const { status, stderr } = spawnSync(process.execPath, [...flags, '-e', source], { cwd, encoding: 'utf8' });
  const files = fs.readdirSync(cwd, { recursive: true }).filter((file) => file.includes('.heap'));
  const contents = files.sort().map((file) => JSON.parse(fs.readFileSync(`${cwd}/${file}`)));
  const names = files.map((file) => file.replace(/\d{8}\.\d{6}\.\d+/, 'WHEN').replace(/\.00\d/, ''));
  console.log(status, names, inspect(contents, stderr));
  fs.rmSync(cwd, { recursive: true });
}

const last = (profiles) => describe(profiles.at(-1));
const both = `${ALLOCATE} loadRows(); makeGarbage();`;
run(['--heap-prof'], both, last);
run(
  ['--heap-prof', '--heap-prof-dir=out', '--heap-prof-name=a.heapprofile', '--heap-prof-interval=8192'],
  `${both} process.exit(3)`,
  last,
);
run(['--heap-prof'], `new worker_threads.Worker(${JSON.stringify(both)}, { eval: true })`, last);
run(
  ['--heapsnapshot-signal=SIGUSR2'],
  `const timer = setInterval(() => {}, 1000);
   process.on('SIGUSR2', () => clearInterval(timer)).kill(process.pid, 'SIGUSR2')`,
  ([{ snapshot }]) => snapshot.node_count > 0,
);
run(['--heapsnapshot-signal=SIGNOPE'], '0', (_, errors) => errors.includes('ERR_UNKNOWN_SIGNAL'));

async function main() {
  const source = `${ALLOCATE}
    const { parentPort } = require('node:worker_threads');
    globalThis.marker = new (class OnlyInWorker {})();
    parentPort.on('message', () => parentPort.postMessage(makeGarbage(loadRows()))).postMessage('ready');`;
  const worker = new Worker(source, { eval: true });
  await once(worker, 'message');
  console.log((await json(await worker.getHeapSnapshot())).strings.includes('OnlyInWorker'));
  const handle = await worker.startHeapProfile();
  await worker.startHeapProfile().catch((error) => console.log(error.code));
  worker.postMessage('allocate');
  await once(worker, 'message');
  console.log(describe(JSON.parse(await handle.stop())).slice(0, 3));
  await worker.terminate();
  await worker.getHeapSnapshot().catch((error) => console.log(error.code));
}
main();
