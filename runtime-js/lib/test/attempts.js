// `--test-rerun-failures`. Its file has, for each run so far, the tests that have passed, by where they are declared.

import fs from '../fs/index.js';
import path from '../path/index.js';

const { existsSync, readFileSync, writeFileSync } = fs;

export class Attempts {
  /** What has passed in this run or before it. */
  passed = {};
  #earlier;
  #file;
  #cwd;
  #declarations = new Map();

  constructor(file, cwd) {
    [this.#file, this.#cwd] = [path.resolve(cwd, file), cwd];
    this.#earlier = existsSync(this.#file) ? JSON.parse(readFileSync(this.#file, 'utf8')) : [];
    if (!Array.isArray(this.#earlier)) throw new TypeError(`${file} is not a list of earlier test runs`);
  }

  /** Counted from zero. */
  get number() {
    return this.#earlier.length;
  }

  /** Gives a new task its key, and returns its record if it has passed before. */
  enrol(task) {
    if (!task.location) return undefined;
    const { file, line, column } = task.location;
    const place = `${path.relative(this.#cwd, file)}:${line}:${column}`;
    const repeats = this.#declarations.get(place) ?? 0;
    this.#declarations.set(place, repeats + 1);
    task.attemptKey = repeats === 0 ? place : `${place}:(${repeats})`;
    const record = this.#earlier.at(-1)?.[task.attemptKey];
    return record?.name === task.name ? record : undefined;
  }

  record(task) {
    if (task.error || task.skip || task.attemptKey === undefined) return;
    const describe = ({ name, location, children }) => ({
      name,
      ...location,
      ...(children.length > 0 && { children: children.filter((child) => !child.isOmitted).map(describe) }),
    });
    const { name, children } = describe(task);
    this.passed[task.attemptKey] = { name, children, passed_on_attempt: task.passedOnAttempt ?? this.number };
  }

  save() {
    writeFileSync(this.#file, JSON.stringify([...this.#earlier, this.passed], null, 2));
  }
}
