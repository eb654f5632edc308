// The 'wx' flag makes the check and the write one step.
const { writeFile } = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const { scratchFile } = require('./scratch.js');

const lock = scratchFile('lock');

async function tryLock(owner) {
  return writeFile(lock, owner, { flag: 'wx' }).then(
    () => true,
    () => false,
  );
}

Promise.all([tryLock('first'), sleep(3).then(() => tryLock('second'))]).then((results) =>
  console.log(`${results.filter(Boolean).length} of 2 got the lock`),
);
