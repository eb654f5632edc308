// Compiles a C file as an addon, and loads it.
const { execFileSync } = require('node:child_process');
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { basename, join } = require('node:path');

/** @returns {string} the path of the addon, which lasts until the process exits */
function compileAddon(source, flags = []) {
  const folder = mkdtempSync(join(tmpdir(), 'addon-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const addon = join(folder, `${basename(source, '.c')}.node`);
  const options = ['-O2', '-shared', '-fPIC', `-I${__dirname}`, ...flags];
  execFileSync(process.env.CC ?? 'cc', [...options, source, '-o', addon, '-lm']);
  return addon;
}

const buildAddon = (source, flags) => require(compileAddon(source, flags));

module.exports = { compileAddon, buildAddon };
