// NODE_V8_COVERAGE: what is written, by whom, and at which ends of a process.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const project = require('./fixtures/project.cjs');

const map = { version: 3, sourceRoot: 'src/', sources: ['a.ts'], names: [], mappings: 'AAAA' };
const branch = 'function f(a) { return a ? 1 : 2; }\nf(1);\n';
const worker = (rest) => `const worker = new (require('worker_threads').Worker)(__dirname + '/busy.js'); ${rest}`;
const files = {
  'marked.cjs': `\ufeff${branch.replaceAll('\n', '\r\n')}`,
  'marked.mjs': `\ufeff${branch}await 0;\nif (!f) f();\n`,
  'hashbang.js': `#!/usr/bin/env node\n'😀é';${branch}`,
  'exits.js': `${branch}process.on('exit', () => f(0));\nif (f) process.exit(3);\nf();`,
  'throws.js': `${branch}setTimeout(() => { if (f) throw 1; f(); });`,
  'signals.js': `${branch}process.kill(process.pid, 'SIGTERM');`,
  'takes.js': `${branch}require('v8').takeCoverage();\nrequire('child_process').execSync('sleep 0.01');\nf(0);`,
  'stops.js': `${branch}require('v8').stopCoverage();`,
  'busy.js': `${branch}setInterval(f, 1e6);\nrequire('worker_threads').parentPort.postMessage(0);`,
  'terminates.js': worker("worker.on('message', () => worker.terminate());"),
  'abandons.js': worker("worker.on('message', () => process.exit());"),
  'spawns.js': `require('child_process').spawnSync(process.execPath, [__dirname + '/hashbang.js'], { cwd: '/', env: {} });`,
  'mapped.js': `${branch}//# sourceMappingURL=maps/a.map`,
  'maps/a.map': map,
  'inline.mjs': `${branch}//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}\n`,
  'unmapped.js': '//# sourceMappingURL=missing.map',
};
const { at, hideRoot } = project(files);

const describe = ({ functionName, ranges }) =>
  `${functionName}(${ranges.map((it) => `${it.startOffset}-${it.endOffset}:${it.count}`).join(' ')})`;
const baseName = (url) => url.slice(url.lastIndexOf('/') + 1);

for (const name of Object.keys(files).filter((name) => !/busy|\.map/.test(name))) {
  const env = { ...process.env, NODE_V8_COVERAGE: `out/${name}` };
  const { status, signal } = spawnSync(process.execPath, [name], { cwd: at(''), env });
  const folder = at(env.NODE_V8_COVERAGE);
  const lines = (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((file) => {
    const report = JSON.parse(fs.readFileSync(`${folder}/${file}`, 'utf8'));
    const scripts = report.result.filter(({ url }) => url.startsWith('file:'));
    const maps = Object.entries(report['source-map-cache'] ?? {}).map(
      ([url, { lineLengths, data }]) => `${baseName(url)} ${lineLengths} ${data?.sources.map((it) => it.split('/').slice(-2))}`,
    );
    const parts = scripts.map(({ url, functions }) => `${baseName(url)} ${functions.map(describe).join(' ')}`);
    return [file.replace(/\d+-\d{13}/, 'PID-TIME'), typeof report.timestamp, ...parts, ...maps].join(' | ');
  });
  console.log(hideRoot([`${name}: ${status ?? signal}`, ...lines.sort()].join('\n  ')));
}
