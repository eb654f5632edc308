// Starts a program under the inspector, for the clients in this folder.
const { spawn } = require('node:child_process');

/** Gives the child, the address of its inspector, and a promise of its output and status. */
module.exports = async function launch(runtime, args) {
  const child = spawn(runtime, args, { cwd: __dirname, timeout: 300_000, killSignal: 'SIGKILL' });
  process.on('exit', () => child.kill('SIGKILL'));
  let [stdout, stderr] = ['', ''];
  child.stdout.on('data', (chunk) => (stdout += chunk));
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ stdout, stderr, status })));
  const url = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      stderr += chunk;
      const found = /listening on (ws:\S+)\n/.exec(stderr);
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(`The inspector did not open: ${stderr}`)));
  });
  return { child, url, ended };
};
