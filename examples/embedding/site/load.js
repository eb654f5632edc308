// A client for the `render` example: `node load.js URL`. It streams one page, cancels one, and then
// sends requests at a fixed rate, whether or not the earlier ones have been answered.

import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const PER_SECOND = 500;
const SECONDS = 10;

const agent = new Agent({ keepAlive: true });

/**
 * @param {string} path
 * @returns {Promise<import('node:http').IncomingMessage>}
 */
async function open(path) {
  const [response] = await once(get(new URL(path, process.argv[2]), { agent }), 'response');
  if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}`);
  return response;
}

/** @returns {Promise<number>} the milliseconds that one page took */
async function timePage() {
  const start = performance.now();
  await once((await open('/page/teas')).resume(), 'end');
  return performance.now() - start;
}

const opened = performance.now();
for await (const chunk of await open('/stream/teas'))
  console.log(`${chunk.length} bytes after ${Math.round(performance.now() - opened)} ms`);

const unwanted = await open('/stream/cakes');
await once(unwanted, 'data');
unwanted.destroy();

const pages = [];
const start = performance.now();
while (pages.length < PER_SECOND * SECONDS) {
  const due = Math.min((performance.now() - start) / 1000, SECONDS) * PER_SECOND;
  while (pages.length < due) pages.push(timePage());
  await sleep(1);
}
const times = (await Promise.all(pages)).sort((a, b) => a - b);
const at = (share) => times[Math.floor(times.length * share)].toFixed(1);
console.log(`${times.length} pages: median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms`);
agent.destroy();
