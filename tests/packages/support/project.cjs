// A temporary project that sees these packages, in which a tool's own command runs.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { spawnSync } = require('node:child_process');

const modules = path.join(__dirname, '..', 'node_modules');

module.exports = function project(files) {
  const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'project-')));
  process.on('exit', () => fs.rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  fs.symlinkSync(modules, path.join(cwd, 'node_modules'));
  const env = { ...process.env, CI: '1', NO_COLOR: '1' };
  const options = { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };
  return {
    read: (name) => fs.readFileSync(path.join(cwd, name), 'utf8'),
    run: (tool, ...args) => spawnSync(process.execPath, [path.join(modules, '.bin', tool), ...args], options),
  };
};
