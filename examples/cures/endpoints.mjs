// One slow endpoint, a report over many rows, and the cures for it in order of cost.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker, isMainThread, parentPort } from 'node:worker_threads';
import { buildAddon } from './build-addon.cjs';

const PAGES = 20;
const ROWS_PER_PAGE = 1500;

function renderPage(page) {
  let text = '';
  for (let row = 0; row < ROWS_PER_PAGE; row++)
    text += `${page},${row},${Math.sqrt(page * row).toFixed(3)}\n`;
  return text;
}

function* pages() {
  for (let page = 0; page < PAGES; page++) yield renderPage(page);
}

const renderReport = () => [...pages()].join('');

if (!isMainThread) parentPort.on('message', () => parentPort.postMessage(renderReport()));

/** A worker takes one job at a time, and the pool grows to the number of jobs at once. */
const idleWorkers = [];

/** `report.c`, which is compiled for the first request. */
let native;

export const endpoints = {
  blocking(response) {
    response.end(renderReport());
  },

  // The loop turns whenever the client's socket is full, and the report is never in memory whole.
  stream(response) {
    Readable.from(pages()).pipe(response);
  },

  // The loop turns after every page.
  async split(response) {
    for (const page of pages()) {
      response.write(page);
      await nextTurn();
    }
    response.end();
  },

  // The loop does none of the work.
  async worker(response) {
    const worker = idleWorkers.pop() ?? new Worker(new URL(import.meta.url));
    worker.postMessage('render');
    const [report] = await once(worker, 'message');
    idleWorkers.push(worker);
    response.end(report);
  },

  // Nor does any JavaScript: native code does it on the pool.
  async addon(response) {
    native ??= buildAddon(`${import.meta.dirname}/report.c`);
    response.end(await native.render(PAGES, ROWS_PER_PAGE));
  },
};
