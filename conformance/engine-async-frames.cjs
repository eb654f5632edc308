// A stack goes on through the functions that await the failing one.
const { readFile } = require('node:fs/promises');

const ownFrames = (error) =>
  error.stack
    .split('\n')
    .filter((line) => line.includes(__filename))
    .map((line) => line.trim().replace(`${__dirname}/`, ''));

async function fail() {
  await null;
  throw new Error('late');
}

async function read() {
  await readFile(`${__dirname}/no such file`);
}

class Service {
  async handle(work) {
    await work().then((value) => value);
  }
}

async function outer(work) {
  await new Service().handle(work);
}

async function main() {
  for (const work of [fail, read]) {
    try {
      await outer(work);
    } catch (error) {
      console.log(ownFrames(error));
    }
  }

  // With two waiters there is no one caller to show.
  const shared = fail();
  shared.catch(() => {});
  await shared.catch((error) => console.log(ownFrames(error)));

  Error.prepareStackTrace = (_, sites) => sites.filter((site) => site.isAsync());
  await outer(fail).catch((error) => console.log(error.stack.map((site) => site.getFunctionName())));
}

main();
