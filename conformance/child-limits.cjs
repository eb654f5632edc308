// Input, output limits, timeouts and descriptors of children.
const { execFile, execSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const brief = ({ status, signal, error, stdout }) => [status, signal, error?.code, stdout?.length];

console.log(brief(spawnSync('cat', { input: Buffer.alloc(500_000) })));
console.log(spawnSync('yes', { maxBuffer: 1000 }).error.code, brief(spawnSync('sleep', ['5'], { timeout: 20 })));
console.log(spawnSync('echo', ['$HOME; *'], { encoding: 'utf8' }).stdout, brief(spawnSync('./no such program')));
console.log(spawnSync('sh', ['-c', 'echo extra >&4'], { stdio: [0, 1, 2, 'ignore', 'pipe'], encoding: 'utf8' }).output);

const fd = fs.openSync(__filename);
console.log(execSync(`test -e /proc/self/fd/${fd} && echo leaked || echo closed`, { encoding: 'utf8' }));
process.umask(0o027);
console.log(`${execSync('umask; pwd; echo $ONLY', { cwd: '/', env: { ONLY: 'a b' } })}`);
try {
  execSync('echo why >&2; exit 3', { stdio: 'pipe' });
} catch (error) {
  console.log(error.status, JSON.stringify(error.message));
}

execFile('yes', { maxBuffer: 4 }, (error, stdout) => {
  console.log(error.code, JSON.stringify(stdout));
  execFile('sleep', ['5'], { signal: AbortSignal.timeout(10) }, (aborted) => console.log(aborted.name));
});
