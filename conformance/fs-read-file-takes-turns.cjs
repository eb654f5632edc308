// readFile is several system calls, so it ends after a chain of immediates.
const fs = require('node:fs');
const order = [];
fs.readFile(__filename, () => order.push('readFile'));
setImmediate(() => setImmediate(() => setImmediate(() => order.push('third immediate'))));
process.on('exit', () => console.log(order));
