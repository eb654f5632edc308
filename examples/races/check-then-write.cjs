// Two tasks can both see that the lock is free before either has taken it.
const { stat, writeFile } = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const { scratchFile } = require('./scratch.js');

const lock = scratchFile('lock');

async function tryLock(owner) {
  if (await stat(lock).catch(() => false)) return false;
  await writeFile(lock, owner);
  return true;
}

Promise.all([tryLock('first'), sleep(3).then(() => tryLock('second'))]).then((results) =>
  console.log(`${results.filter(Boolean).length} of 2 got the lock`),
);
