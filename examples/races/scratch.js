// A folder of this run's own, which goes when the program ends.
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const folder = mkdtempSync(join(tmpdir(), 'coil-race-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

exports.scratchFile = (name) => join(folder, name);
