// Compares Intl on Node and on Coil, over seeded choices of locales, options and values.
//   node tests/intl/sweep.cjs COIL [--count N] [--seed N] [--locales common|all] [--show N] [SWEEP...]

// V8 aborts on `formatToParts` for a few patterns of rare locales. Another seed avoids them.

const { execFileSync } = require('node:child_process');
const { parseArgs } = require('node:util');
const SWEEPS = require('./cases.cjs');

const COMMON =
  `en en-US en-GB en-AU en-CA en-IN de de-DE de-CH de-AT fr fr-FR fr-CA es es-ES es-MX pt pt-BR pt-PT it nl pl ru uk
  tr sv da nb fi cs hu ro el he ar ar-EG ar-SA fa hi bn th vi id ja ja-JP ko zh zh-CN zh-TW zh-HK`.split(
    /\s+/,
  );

function chooser(seed) {
  let state = seed;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const pick = (values) => values[Math.floor(random() * values.length)];
  return { random, pick, maybe: (values, chance = 0.3) => (random() < chance ? pick(values) : undefined) };
}

function attempt(action) {
  try {
    const result = action();
    if (result instanceof Intl.Locale) return `${result}`;
    return result?.[0]?.type ? result.map((part) => Object.values(part).join(':')).join('|') : result;
  } catch (error) {
    return error.name;
  }
}

/** For each case, its description and its results. */
function run({ name, count, seed, locales }) {
  const choose = chooser(seed);
  return Array.from({ length: count }, () => {
    const locale = choose.pick(locales);
    const { service, options, methods = [], args = [], use } = SWEEPS[name](choose);
    const results = attempt(() => {
      const made = new Intl[service](locale, options);
      const outputs = methods.map((method) => attempt(() => made[method](...args)));
      return [...outputs, use?.(made, ...args), made.resolvedOptions?.()];
    });
    return [
      `${locale} ${JSON.stringify(options)} ${JSON.stringify(args)}`,
      [results].flat().map((it) => `${JSON.stringify(it)}`),
    ];
  });
}

async function allLocales() {
  const { IcuPackage, packagePath } = await import('../../runtime-js/tools/icu-package.mjs');
  const names = new IcuPackage(packagePath()).locales('').map((name) => name.replaceAll('_', '-'));
  return Intl.DateTimeFormat.supportedLocalesOf(
    names.filter((name) => /^[a-z]{2,3}(-\w{4})?(-\w{2,3})?$/.test(name)),
  );
}

async function main() {
  const text = (value) => ({ type: 'string', default: value });
  const options = { count: text('500'), seed: text('12345'), locales: text('common'), show: text('5') };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [coil, ...names] = positionals;
  const locales = values.locales === 'all' ? await allLocales() : COMMON;
  for (const name of names.length > 0 ? names : Object.keys(SWEEPS)) {
    const job = { name, count: Number(values.count), seed: Number(values.seed), locales };
    const actual = JSON.parse(
      execFileSync(coil, [__filename, '--job', JSON.stringify(job)], { maxBuffer: Infinity }),
    );
    const differences = run(job).flatMap(([description, expected], index) => {
      const at = expected.findIndex((result, place) => result !== actual[index][1][place]);
      return at < 0 ? [] : `  ${description}\n    node ${expected[at]}\n    coil ${actual[index][1][at]}`;
    });
    console.log(`${name}: ${job.count - differences.length} of ${job.count}`);
    for (const difference of differences.slice(0, Number(values.show))) console.log(difference);
  }
}

if (process.argv[2] === '--job') console.log(JSON.stringify(run(JSON.parse(process.argv[3]))));
else main();
