// `node:child_process`. Many programs load it and start nothing, so each function is compiled at its first call.

import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';

const childProcess = {
  exec: (command, options, callback) => load('child_process/exec.js').exec(command, options, callback),
  execFile: (file, args, options, callback) =>
    load('child_process/exec.js').execFile(file, args, options, callback),
  execFileSync: (file, args, options) => load('child_process/sync.js').execFileSync(file, args, options),
  execSync: (command, options) => load('child_process/sync.js').execSync(command, options),
  fork: (modulePath, args, options) => load('child_process/spawn.js').fork(modulePath, args, options),
  spawn: (file, args, options) => load('child_process/spawn.js').spawn(file, args, options),
  spawnSync: (file, args, options) => load('child_process/sync.js').spawnSync(file, args, options),
};
defineLazyExports(childProcess, 'child_process/child-process.js', ['ChildProcess']);

for (const name of ['exec', 'execFile']) {
  const { [name]: value } = { [name]: (...args) => load('child_process/exec.js').promised(name, args) };
  Object.defineProperty(childProcess[name], Symbol.for('nodejs.util.promisify.custom'), { value });
}

export default childProcess;
