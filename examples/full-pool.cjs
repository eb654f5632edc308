// Four hashes hold the pool's four threads, so a file read waits, though the loop is free.
// Try it with --warn-pool-wait=20, and with UV_THREADPOOL_SIZE=5.
const { scrypt } = require('node:crypto');
const { readFile } = require('node:fs');

const start = Date.now();
const report = (what) => () => console.log(`${what} after ${Date.now() - start} ms`);

function hashPassword(user) {
  scrypt('a password', user, 64, { N: 2 ** 14, p: 6 }, report(`hash for ${user}`));
}

['ada', 'bo', 'cy', 'di'].forEach(hashPassword);
readFile(__filename, report('file read'));
setTimeout(report('timer'), 5);
