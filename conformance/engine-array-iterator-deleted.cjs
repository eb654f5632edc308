// Builtin modules go on working after a script takes iteration from arrays.
const { inspect } = require('node:util');
const readline = require('node:readline');
const { PassThrough } = require('node:stream');
const input = new PassThrough();
readline.createInterface({ input }).on('line', (line) => console.log(inspect({ line })));
delete Array.prototype[Symbol.iterator];
input.end('one\ntwo\n');
try {
  for (const each of [1]) console.log(each);
} catch (error) {
  console.log(error.name);
}
