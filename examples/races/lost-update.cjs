// Two updates can read the same old value, and then one overwrites the other.
const { writeFileSync } = require('node:fs');
const { readFile, writeFile } = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const { scratchFile } = require('./scratch.js');

const counter = scratchFile('counter');
writeFileSync(counter, '0');

async function increment() {
  await writeFile(counter, String(Number(await readFile(counter, 'utf8')) + 1));
}

Promise.all([increment(), sleep(8).then(increment)]).then(async () =>
  console.log(await readFile(counter, 'utf8')),
);
