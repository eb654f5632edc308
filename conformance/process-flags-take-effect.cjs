// Flags and variables that change a small thing each.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'flags-')));
const write = (name, text) => fs.writeFileSync(path.join(cwd, name), text);
const run = (args, env, input) => spawnSync(process.execPath, args, { cwd, input, env: { ...process.env, ...env }, encoding: 'utf8' });
const show = (label, ...given) => console.log(`${label}:`, run(...given).stdout.trim());

const features = 'process.features.typescript + " " + process.features.require_module';
show('turned off', ['--no-strip-types', '--no-experimental-require-module', '-p', features]);
show('and on again', ['--no-strip-types', '--experimental-strip-types', '--no-experimental-require-module', '--experimental-require-module', '-p', features]);
show('transform', ['--experimental-transform-types', '-p', features]);
show('least TLS', ['--tls-min-v1.2', '--tls-min-v1.3', '-p', 'tls.DEFAULT_MIN_VERSION']);
show('oldest TLS', ['--tls-min-v1.0', '--tls-min-v1.3', '-p', 'tls.DEFAULT_MIN_VERSION']);
show('TLS secrets', ['--tls-keylog=secrets', '-p', 'new tls.TLSSocket().destroy().listenerCount("keylog")']);
show('most TLS', ['--tls-max-v1.3', '--tls-max-v1.2', '-p', 'tls.DEFAULT_MAX_VERSION']);
show('ciphers', ['--tls-cipher-list=HIGH', '-p', 'require("crypto").constants.defaultCipherList']);
show('addons', ['--no-addons', '-e', 'try { process.dlopen({}, "x.node") } catch ({ code }) { console.log(code) }']);

write('resolve.mjs', 'console.log(import.meta.resolve("./b.js", "file:///a/") === "file:///a/b.js")');
show('own parent', ['resolve.mjs']);
show('given parent', ['--experimental-import-meta-resolve', 'resolve.mjs']);

write('real.cjs', 'console.log(require("path").basename(__filename))');
fs.symlinkSync('real.cjs', path.join(cwd, 'link.cjs'));
show('links', ['-e', 'require("./link.cjs")'], { NODE_PRESERVE_SYMLINKS: '1' });
show('only 1 counts', ['-e', 'require("./link.cjs")'], { NODE_PRESERVE_SYMLINKS: '0' });
show('main link', ['link.cjs'], { NODE_PRESERVE_SYMLINKS_MAIN: '1' });

write('old.cjs', `
  const codes = [];
  process.on('warning', ({ code }) => codes.push(code)).on('exit', () => console.log(codes.join()));
  process.env.EMPTY = null;
  process.binding('constants');
  require('crypto').rng(1);
  require('crypto').fips;`);
show('not pending', ['old.cjs']);
show('pending', ['old.cjs'], { NODE_PENDING_DEPRECATION: '1' });

write('throws.cjs', 'process.on("exit", () => { try { throw 2 } catch {} });\n\n  throw 1;');
console.log(/^Thrown at:\n.*?(throws\.cjs:\d+:\d+)/m.exec(run(['--trace-uncaught', 'throws.cjs']).stderr)?.[1]);

write('mapped.cjs', `console.log(...[{ sourceMap: true }, { sourceMap: false }].map((options) => require('util').getCallSites(1, options)[0].lineNumber));
//# sourceMapping${'URL'}=mapped.map`);
write('mapped.map', JSON.stringify({ version: 3, sources: ['original.ts'], names: [], mappings: 'AASA' }));
show('call sites', ['--enable-source-maps', 'mapped.cjs']);

show('debug port', ['--inspect-port=4321', '-p', 'process.debugPort']);
write('cluster.cjs', `
  const cluster = require('cluster');
  if (cluster.isWorker) process.send(process.debugPort, () => process.exit());
  else cluster.fork().on('message', (port) => {
    cluster.setupPrimary({ inspectPort: () => 5000 });
    cluster.fork().on('message', (next) => console.log(port, next));
  });`);
show('cluster ports', ['--inspect-port=4321', 'cluster.cjs']);

write('console.cjs', 'console.log("my own console")');
show('external REPL', ['-i'], { NODE_REPL_EXTERNAL_MODULE: path.join(cwd, 'console.cjs') }, '');
console.log('strict REPL:', run(['-i'], { NODE_REPL_MODE: 'strict' }, 'undeclared = 1\n').stdout.includes('ReferenceError'));

fs.rmSync(cwd, { recursive: true });
