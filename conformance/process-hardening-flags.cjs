// The flags that take powers away or trace their use, and the opposites of switches.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'hardening-')));
process.on('exit', () => fs.rmSync(cwd, { recursive: true }));
const run = (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const attempt = (code) => `try { ${code} } catch (error) { error.code ?? error.name }`;
const show = (label, ...args) => console.log(`${label}:`, run(...args).stdout.trim());

show('no __proto__', '--disable-proto=delete', '-p', '["__proto__" in {}, vm.runInNewContext("\'__proto__\' in {}")]');
show('__proto__ throws', '--disable-proto=throw', '-p', attempt('({}).__proto__'));
show('no eval', '--disallow-code-generation-from-strings', '-p', attempt('new Function("")'));
show('no navigator', '--no-experimental-global-navigator', '-p', 'typeof navigator + typeof Navigator');

fs.writeFileSync(path.join(cwd, 'polyfill.cjs'), 'Array.prototype.early = 1');
const frozen = (label, code) => show(label, '--frozen-intrinsics', '-r', './polyfill.cjs', '-p', code);
frozen('frozen', '[Array.prototype, Math, Object.getPrototypeOf([].values()), console].map(Object.isFrozen)');
frozen('after --require', '[].early');
frozen('assigning', attempt('Array.prototype.push = 1'));
frozen('overriding', 'const error = new Error(); error.name = "Mine"; `${error} ${Buffer.of(1).length}`');
frozen('the console', 'console.log(new Map([[1, 2]])); console.log = 0; typeof console.log');

const traced = run('--trace-env-js-stack', '-e', 'function f() { process.env.MINE = "secret"; delete process.env.MINE } f()').stderr;
console.log(traced.match(/\[--trace-env\] \w+ "MINE"/g), /1: f \(/.test(traced), traced.includes('secret'));

const interrupted = run('--trace-sigint', '-e', 'function spin() { process.kill(process.pid, "SIGINT"); for (;;); } spin()');
console.log(interrupted.signal, /KEYBOARD_INTERRUPT[^]*at spin/.test(interrupted.stderr));

show('negated', '--trace-deprecation', '--no-trace-deprecation', '--nolazy', '-p', 'process.traceDeprecation');
console.log(run('--no-warnings', '--warnings', '-e', 'process.emitWarning("heard")').stderr.includes('heard'));
console.log(run('--no-title', '-e', '0').status, run('-c', '-e', '0').status, run('--allow-fs-read=*', '-e', '0').status);
console.log(/^ {2}--expose-gc /m.test(run('--v8-options').stdout), process.allowedNodeEnvironmentFlags.has('--warnings'));
console.log(run('--permission', '--allow-worker', '-e', '0').stderr.match(/SecurityWarning.*/)[0]);

show('wrapped handler', '-e', 'process._fatalException = (error) => !console.log(error); throw 1');
console.log(run('-e', 'process._fatalException = 0; throw 1').status);
