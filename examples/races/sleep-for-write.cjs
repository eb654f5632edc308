// A short sleep stands in for waiting until a write is done.
const { createWriteStream, readFileSync } = require('node:fs');
const { scratchFile } = require('./scratch.js');

const path = scratchFile('log');
const log = createWriteStream(path);
log.end('saved');
setTimeout(() => console.log(readFileSync(path, 'utf8')), 4);
