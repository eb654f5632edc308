// Gathers the coverage of a run and of the processes that it starts, and reports it.

import { startPrecise, takeWithSourceMaps } from 'native:coverage';
import fs from '../../fs/index.js';
import os from '../../os/index.js';
import path from '../../path/index.js';
import { summarize } from './summary.js';

const COVERAGE_FILE = /^coverage-\d+-\d{13}-\d+\.json$/;
const MEASURES = {
  line: 'coveredLinePercent',
  branch: 'coveredBranchPercent',
  function: 'coveredFunctionPercent',
};

/** Taken before any test can mock them. */
const { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } = fs;
const { now } = Date;

export class Collector {
  /** The `NODE_V8_COVERAGE` of the processes that are measured. */
  folder = mkdtempSync(path.join(os.tmpdir(), 'coil-coverage-'));
  #usersFolder = process.env.NODE_V8_COVERAGE;
  #includesThisProcess = false;
  #settings;

  /** @param {{cwd: string, include: string[], exclude: string[], thresholds: object, sourceMaps: boolean}} settings */
  constructor(settings) {
    this.#settings = settings;
    process.on('exit', this.discard);
  }

  includeThisProcess() {
    this.#includesThisProcess = true;
    process.env.NODE_V8_COVERAGE = this.folder;
    startPrecise(true, true);
  }

  discard = () => {
    process.off('exit', this.discard);
    rmSync(this.folder, { recursive: true, force: true });
    if (!this.#includesThisProcess) return;
    if (this.#usersFolder === undefined) delete process.env.NODE_V8_COVERAGE;
    else process.env.NODE_V8_COVERAGE = this.#usersFolder;
  };

  *#reports() {
    for (const name of readdirSync(this.folder).filter((name) => COVERAGE_FILE.test(name)))
      yield JSON.parse(readFileSync(path.join(this.folder, name), 'utf8'));
  }

  /** Gives the `summary`, and an error for each threshold that it misses. Failing that, it gives a `warning`. */
  finish() {
    try {
      const own = this.#includesThisProcess && takeWithSourceMaps();
      if (own) writeFileSync(path.join(this.folder, `coverage-${process.pid}-${now()}-0.json`), own);
      if (this.#usersFolder) cpSync(this.folder, this.#usersFolder, { recursive: true });
      const summary = summarize(this.#reports(), this.#settings);
      const errors = Object.entries(MEASURES)
        .map(([name, key]) => [name, summary.totals[key], summary.thresholds[name]])
        .filter(([, actual, least]) => actual < least)
        .map(
          ([name, actual, least]) =>
            `Error: ${actual.toFixed(2)}% ${name} coverage does not meet threshold of ${least}%.`,
        );
      return { summary, errors };
    } catch (error) {
      return { warning: `Warning: Could not report code coverage. ${error}`, errors: [] };
    } finally {
      this.discard();
    }
  }
}
