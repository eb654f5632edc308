// An empty word in the script's place, as from an unset variable, means standard input.
const { execFileSync } = require('node:child_process');

const input = 'console.log(process.argv.slice(1))';
process.stdout.write(execFileSync(process.execPath, ['', 'first'], { input }));
