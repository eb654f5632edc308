// `localStorage` and `sessionStorage`.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'storage-')));
process.on('exit', () => fs.rmSync(cwd, { recursive: true }));
const run = (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const show = (program) => console.log(run('--experimental-webstorage', '--localstorage-file=items', '-e', `(${program})()`).stdout.trim());

show(() => {
  localStorage.setItem('b', 1);
  localStorage.a = '\ud800';
  localStorage.getItem = 'an item';
  localStorage.empty = '';
  sessionStorage.gone = 1;
  console.log(localStorage instanceof Storage, typeof localStorage.getItem, localStorage.getItem('getItem'));
});
console.log(fs.readdirSync(cwd));
show(() => {
  console.log(localStorage.length, localStorage.key(0), localStorage.key(9), localStorage.a === '\ud800', localStorage.empty === '');
  delete localStorage.b;
  console.log('b' in localStorage, localStorage.b, localStorage.getItem('b'), sessionStorage.length);
  localStorage.clear();
  localStorage.kept = 'small';
  try {
    localStorage.kept = 'x'.repeat(5 * 2 ** 20);
  } catch (error) {
    console.log(error.name, error.code, localStorage);
  }
});
