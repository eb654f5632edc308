// What the soaks share: starting the server, sampling its memory under load, and judging the samples.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { basename } = require('node:path');

const SAMPLES = 20;
/** The last quarter may use so much more than the second, the first being left for warming up. */
const TOLERATED_GROWTH = 1.1;
const TIME_LIMIT_MS = 20 * 60 * 1000;

/**
 * @typedef {object} Load
 * @property {Array<(index: number) => Promise<unknown>>} clients Each sends one after another.
 * @property {() => Promise<string>} readMemory The server's resident bytes.
 */

/** @param {Load} load */
async function sampleMemory({ clients, readMemory }, total, unit) {
  const samples = [];
  let sent = 0;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const keepSending = async (send) => {
      while (sent < (total * sample) / SAMPLES) await send(sent++);
    };
    await Promise.all(clients.map(keepSending));
    samples.push((await readMemory()) / 2 ** 20);
    console.log(`${`${sent}`.padStart(9)} ${unit}  ${samples.at(-1).toFixed(1)} MiB`);
  }
  return samples;
}

async function soak(runtime, total, { file, unit, connect }) {
  const server = spawn(runtime, [file, '--serve'], { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => server.kill());
  server.on('exit', (code, signal) => {
    throw new Error(`the server ended early (${code ?? signal})`);
  });
  setTimeout(() => {
    throw new Error('the soak ran out of time');
  }, TIME_LIMIT_MS);

  const samples = await sampleMemory(connect(Number(await once(server.stdout, 'data'))), total, unit);
  const peakOfQuarter = (index) =>
    Math.max(...samples.slice((index * SAMPLES) / 4, ((index + 1) * SAMPLES) / 4));
  const growth = peakOfQuarter(3) / peakOfQuarter(1);
  const isFlat = growth <= TOLERATED_GROWTH;
  console.log(
    `memory ${isFlat ? 'is flat' : 'grows'}: the last quarter peaks at ${growth.toFixed(2)} of the second`,
  );
  process.exit(isFlat ? 0 : 1);
}

/** @param {{ file: string, unit: string, serve: () => void, connect: (port: number) => Load }} plan */
exports.runSoak = (plan) => {
  const [runtime, count = '1000000'] = process.argv.slice(2);
  if (runtime === '--serve') {
    plan.serve();
  } else if (runtime && Number.isInteger(Number(count)) && count >= SAMPLES) {
    soak(runtime, Number(count), plan);
  } else {
    console.error(`usage: node bench/${basename(plan.file)} RUNTIME [${plan.unit}, at least ${SAMPLES}]`);
    process.exitCode = 2;
  }
};
