// Diagnostic reports in files: on request, on a signal and for an uncaught error, with a part for each worker.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'report-')));
process.on('exit', () => fs.rmSync(cwd, { recursive: true }));
const run = (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const read = (name) => JSON.parse(fs.readFileSync(path.join(cwd, name), 'utf8'));
const occasion = ({ header, javascriptStack }) => [header.event, header.trigger, javascriptStack.message];

const name = run('-p', 'process.report.writeReport()').stdout.trim();
const report = read(name);
console.log(/^report\.\d{8}\.\d{6}\.\d+\.0\.001\.json$/.test(name), report.header.filename === name, occasion(report));
for (const part of [report, report.resourceUsage.pageFaults, report.javascriptHeap, report.userLimits]) console.log(Object.keys(part).join(' '));

fs.mkdirSync(path.join(cwd, 'out'));
const crash = run('--report-uncaught-exception', '--report-dir=out', '--report-filename=crash.json', '--report-exclude-env', '-e', 'throw Object.assign(new Error("bad"), { id: 7 })');
const crashed = read('out/crash.json');
console.log(crash.status, crashed.header.trigger, crashed.javascriptStack.errorProperties, 'environmentVariables' in crashed);
run('--report-uncaught-exception', '--report-filename=handled.json', '-e', 'process.on("uncaughtException", () => {}); throw 1');
console.log(fs.existsSync(path.join(cwd, 'handled.json')));

const wait = 'const timer = setInterval(() => {}, 1e4); process.on("SIGHUP", () => clearInterval(timer)); process.kill(process.pid, "SIGHUP")';
const { stdout } = run('--report-on-signal', '--report-signal=SIGHUP', '--report-filename=stdout', '--report-compact', '-e', wait);
console.log(stdout.split('\n').length, occasion(JSON.parse(stdout)));

for (const [setting, value] of [['signal', 'sigusr1'], ['compact', 1], ['directory', null]]) {
  try {
    process.report[setting] = value;
  } catch (error) {
    console.log(error.code, error.message);
  }
}

const { Worker } = require('node:worker_threads');
const worker = new Worker('require("worker_threads").parentPort.postMessage(0); for (;;);', { eval: true });
worker.once('message', () => {
  console.log(process.report.getReport().workers.map(({ header }) => header.threadId));
  worker.terminate();
});
