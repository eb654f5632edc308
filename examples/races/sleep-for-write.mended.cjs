// It waits for the write itself, not for a guess at how long that takes.
const { createWriteStream, readFileSync } = require('node:fs');
const { scratchFile } = require('./scratch.js');

const path = scratchFile('log');
const log = createWriteStream(path);
log.end('saved', () => console.log(readFileSync(path, 'utf8')));
