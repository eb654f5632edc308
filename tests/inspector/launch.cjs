// Starts a program under the inspector, for the clients in this folder.
const { spawn } = require('node:child_process');

/** Gives the child, the address of its inspector, and a promise of its output and status. */
module.exports = async function launch(runtime, args) {
  const child = spawn(runtime, args, { cwd: __dirname, timeout: 300_000, killSignal: 'SIGKILL' });
  process.on('exit', () => child.kill('SIGKILL'));
  let [stdout, stderr] = ['', ''];
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ stdout, stderr, status })));
  const url = await new Promise((resolve, reject) => {
    const look = (text) => {
      const found = /listening on (ws:\S+)\n/.exec(text);
      if (found) resolve(found[1]);
    };
    child.stderr.on('data', (chunk) => look((stderr += chunk)));
    // A test's child is heard through the reporter.
    child.stdout.on('data', (chunk) => look((stdout += chunk)));
    ended.then(() => reject(new Error(`The inspector did not open: ${stderr}`)));
  });
  return { child, url, ended };
};
