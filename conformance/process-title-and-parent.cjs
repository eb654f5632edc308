// `process.title` reaches what `ps` reads, and `process.ppid` follows the real parent.
const { spawn } = require('node:child_process');
const { readFileSync } = require('node:fs');

const runNode = (code, options) => spawn(process.execPath, ['-e', code], options);

const { argv0 } = process;
process.title = 'a title of some length';
console.log(process.title, process.argv0 === argv0);
console.log(JSON.stringify(readFileSync('/proc/self/comm', 'utf8')));
console.log(readFileSync('/proc/self/cmdline', 'utf8').split('\0').filter(Boolean));

const orphan = `
  const first = process.ppid;
  process.send('started');
  setInterval(() => {
    if (process.ppid === first) return;
    console.log('the orphan has a new parent');
    process.exit();
  }, 5);`;
const parent = `
  const stdio = ['ignore', 'inherit', 'inherit', 'ipc'];
  require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(orphan)}], { stdio }).on('message', () => process.exit());`;
runNode(parent, { stdio: ['ignore', 'pipe', 'inherit'] }).stdout.pipe(process.stdout);
