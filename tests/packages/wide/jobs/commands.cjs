const { execFileSync, spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { PassThrough } = require('node:stream');
const { command, enter, mock, once, read, sink, sleep, text } = require('../support.cjs');

/** Streams for a prompt, on which `keys` are typed once it has shown something. */
function terminal(keys) {
  const [input, output] = [Object.assign(new PassThrough(), { isTTY: true, setRawMode() {} }), sink()];
  output.once('data', () => sleep(50).then(() => input.write(keys)));
  return { input, output, stdin: input, stdout: output };
}

const script = (source) => (enter({ 'a.cjs': source }), spawnSync(process.execPath, ['a.cjs'], { encoding: 'utf8' }));
const idleChild = () => spawn('sleep', ['60']);

module.exports = {
  '@inquirer/prompts': ({ select }) => select({ message: 'Which?', choices: ['a', 'b'] }, terminal('\x1b[B\r')),
  'inquirer-v8': ({ createPromptModule }) => createPromptModule(terminal('Zoë\n'))([{ name: 'name', message: 'Name?' }]),
  prompts: (prompts) => prompts({ type: 'number', name: 'n', message: 'How many?', ...terminal('42\r') }),
  enquirer: ({ Input }) => new Input({ message: 'Name?', ...terminal('Zoë\r'), input: '' }).run(),
  async 'readline-sync'() {
    enter({ 'a.cjs': "console.log(`[${require('readline-sync').question('Name? ')}]`)" });
    const child = spawn('script', ['-qec', 'node a.cjs', '/dev/null']);
    child.stdout.once('data', () => child.stdin.write('Ada\n'));
    return (await text(child.stdout)).match(/\[\w*\]/);
  },
  async ora({ default: ora }) {
    const stream = sink();
    ora({ text: 'working', stream }).start().succeed('done');
    return sleep(1).then(() => stream.text);
  },
  listr2: ({ Listr }) => new Listr([{ title: 'a', task: (c) => void (c.n = 1) }, { title: 'b', task: async (c) => void c.n++ }], { renderer: 'simple' }).run(),
  'cli-table3': (Table) => `${Object.assign(new Table({ style: { head: [], border: [] } }), { 0: ['漢字', 'é'], length: 1 })}`,
  meow: ({ default: meow }) => meow('help', { importMeta: { url: `file://${__filename}` }, argv: ['a', '-n', '2'], flags: { count: { type: 'number', shortFlag: 'n' } } }).flags,
  'yargs-v17': async (yargs) => [yargs(['go', '--a.b=1', '-vv']).count('v').scriptName('x').parse(), await yargs([]).scriptName('x').command('go', 'goes').getHelp()],
  'execa-v5': async (execa) => [(await execa('cat', { input: 'é' })).stdout, await execa('sleep', ['9'], { timeout: 20 }).catch(({ shortMessage }) => shortMessage)],
  'cross-spawn': async ({ spawn, spawnSync, sync = spawnSync }) => [await text(spawn('echo', ['a b']).stdout), sync('no-such-command').error.code],
  shelljs(shell) {
    enter({ 'a/b.txt': 'one\ntwo\n' });
    shell.cp('-r', 'a', 'c');
    return [shell.grep('tw', 'c/*.txt').stdout, shell.exec('echo é; exit 3', { silent: true }).code];
  },
  zx: async ({ $ }) => [(await $`echo ${'a b; é'}`.pipe($`tr a-z A-Z`)).stdout, (await $`exit 3`.nothrow()).exitCode],
  concurrently: async (exports) => (await (exports.concurrently ?? exports)(['echo a', 'echo b'], { outputStream: sink(), maxProcesses: 1 }).result).map(({ exitCode }) => exitCode),
  'cross-env': () => command('.bin/cross-env', 'DISH=é', 'node', '-p', 'process.env.DISH'),
  'signal-exit'() {
    const { stdout, signal } = script("require('signal-exit').onExit((...how) => console.log(how)); process.kill(process.pid, 'SIGHUP'); setTimeout(() => {}, 9000);");
    return [stdout, signal];
  },
  'foreground-child'() {
    const { stdout, status } = script("require('foreground-child').foregroundChild('sh', ['-c', 'echo in; exit 4'], () => console.log('out'));");
    return [stdout, status];
  },
  'tree-kill'(kill) {
    const child = idleChild();
    kill(child.pid);
    return once(child, 'exit');
  },
  pidusage: async (usage) => Object.entries(await usage(process.pid)).map(([name, value]) => [name, value >= 0]),
  systeminformation: async (system) => [(await system.mem()).total === require('node:os').totalmem(), (await system.networkInterfaces()).some(({ ip4 }) => ip4 === '127.0.0.1')],
  async 'simple-git'({ simpleGit }) {
    const git = simpleGit(enter({ 'é.txt': 'a' }));
    await git.init().addConfig('user.name', 'Test').addConfig('user.email', 'test@example.com').add('é.txt').commit('first');
    return [(await git.log()).latest.message, (await git.status()).not_added];
  },
  async 'isomorphic-git'(git) {
    const repository = { fs, dir: enter({ 'a.txt': 'é' }) };
    await git.init(repository);
    await git.add({ ...repository, filepath: 'a.txt' });
    return [await git.commit({ ...repository, message: 'm', author: { name: 'Test', timestamp: 1, timezoneOffset: 0 } }), `${execFileSync('git', ['show', 'HEAD:a.txt'])}`];
  },
  async pacote(pacote) {
    enter({ 'package/package.json': '{"name":"a","version":"1.0.0"}' });
    const { origin } = await mock(execFileSync('tar', ['cz', 'package']));
    await pacote.extract(`${origin}/a.tgz`, 'out', { cache: 'cache', registry: origin });
    return read('out/package.json');
  },
  async cacache(cacache) {
    enter();
    return [`${await cacache.put('cache', 'key', Buffer.from('é'))}`, `${await cacache.get.stream('cache', 'key').concat()}`, (await cacache.verify('cache')).verifiedContent];
  },
  yarn() {
    enter({ 'p/package.json': '{"license":"MIT","dependencies":{"a":"file:../a"},"scripts":{"go":"node -p \\"require(\'a\')\\""}}', 'a/package.json': '{"name":"a","version":"1.0.0"}', 'a/index.js': 'module.exports = 7' });
    const yarn = (...args) => command('yarn/bin/yarn.js', '--cwd', 'p', '--offline', '--silent', '--non-interactive', ...args);
    return [yarn('install').status, yarn('go').stdout];
  },
  config: () => (enter({ 'config/default.json': '{"a":{"b":1,"c":2}}', 'config/local.js': 'module.exports = { a: { c: 3 } }' }), execFileSync(process.execPath, ['-p', "JSON.stringify(require('config').get('a'))"], { encoding: 'utf8' })),
};
