// Usage: main.cjs GROUP [SPECIFIER]
// Loads one package by `require` and by `import`, does its job from jobs/GROUP.cjs, and writes one line to descriptor 3.
// With no specifier, it lists those of the group.
const fs = require('node:fs');
const { digest } = require('./support.cjs');

const RESULTS = 3;
const LONGEST_RESULT = 240;
/** A package may be for one loader alone, or only a command. The code is then part of its result. */
const REFUSALS = ['ERR_PACKAGE_PATH_NOT_EXPORTED', 'ERR_REQUIRE_ASYNC_MODULE', 'MODULE_NOT_FOUND', 'ERR_MODULE_NOT_FOUND'];

const [group, specifier] = process.argv.slice(2);
const jobs = require(`./jobs/${group}.cjs`);

async function load(loader) {
  try {
    const exports = await loader();
    const names = Object.keys(exports).sort();
    return { exports, shape: `${names.length}:${digest(names.join()).slice(0, 4)}` };
  } catch (error) {
    if (!REFUSALS.includes(error.code)) throw error;
    return { shape: error.code };
  }
}

async function main() {
  const required = await load(() => require(specifier));
  const imported = await load(() => import(specifier));
  const value = await jobs[specifier](required.exports ?? imported.exports);
  const json = JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? `${part}n` : part));
  const result = json.length > LONGEST_RESULT ? `${json.slice(0, LONGEST_RESULT)}... ${digest(json)}` : json;
  if (process.env.WHOLE) console.error(json);
  fs.writeSync(RESULTS, `${specifier} require=${required.shape} import=${imported.shape} ${result}\n`);
}

if (specifier) {
  main().then(() => process.exit(0), (error) => {
    console.error(error);
    process.exit(1);
  });
} else {
  console.log(Object.keys(jobs).join('\n'));
}
