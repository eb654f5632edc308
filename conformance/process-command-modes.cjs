// The command's other ways to run: a package's script, a REPL, a watched program, a restricted one, and one that reads its input.
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { at, write } = require('./fixtures/project.cjs')({
  'package.json': { scripts: { greet: 'echo hello $NODE_RUN_SCRIPT_NAME', fail: 'exit 3' } },
  'nested/keep': '',
  'watched.cjs': 'console.log("version", require("./version.json"))',
  'version.json': '1',
});

function run(args, options) {
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd: at('nested'), encoding: 'utf8', ...options });
  return { stdout, stderr, failed: status !== 0 };
}

console.log(run(['--run', 'greet', '--', 'a  b', '$HOME']).stdout, run(['--run', 'fail']).failed, run(['--run', 'missing']).failed);
console.log(run(['-i'], { input: 'const n = 6\nn * 7\n_ + 1\n' }).stdout.split('\n').slice(2));
console.log(run(['-e', 'process.stdin.setEncoding("utf8").on("data", console.log).on("end", () => console.log("end"))'], { input: 'é' }));
const asks = `['fs.read', 'fs.write', 'child', 'worker'].map((scope) => process.permission.has(scope, process.cwd())).join()`;
console.log(run(['--permission', `--allow-fs-read=${at('nested')}`, '-p', asks]).stdout, process.permission);
const logs = `for (const name of ['app', 'db-pool', 'other']) { const log = util.debuglog(name); log('%d rows', 2); console.log(log.enabled); }`;
const debug = run(['-e', logs], { env: { ...process.env, NODE_DEBUG: 'APP,db*' } });
console.log(debug.stdout, debug.stderr.replace(/ \d+:/g, ':'));

(async () => {
  const watcher = spawn(process.execPath, ['--watch', 'watched.cjs'], { cwd: at('.'), stdio: ['ignore', 'pipe', 'ignore'] });
  const seen = new Set();
  let editing;
  for await (const line of require('node:readline').createInterface(watcher.stdout)) {
    const [version] = line.match(/version \d/) ?? [];
    if (version) seen.add(version);
    // The edit is repeated, since nothing says when the watching has begun.
    if (line.includes('Completed')) editing ??= setInterval(write, 1000, 'version.json', '2');
    if (version) editing = clearInterval(editing);
    if (seen.size === 2) break;
  }
  watcher.kill();
  await once(watcher, 'exit');
  console.log(seen);
})();
