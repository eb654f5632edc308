// The `dot` reporter: a character for each test, then the failures.

import { errorLines, painter, resultLine } from './text.js';

const LEAST_COLUMNS = 20;

export class Formatter {
  #failures = [];
  #count = 0;
  #colors;
  #paint;

  constructor({ colors }) {
    this.#colors = colors;
    this.#paint = painter(colors);
  }

  format(type, data) {
    if (type !== 'test:pass' && type !== 'test:fail') return '';
    if (type === 'test:fail') this.#failures.push(data);
    const mark = type === 'test:pass' ? this.#paint('green', '.') : this.#paint('red', 'X');
    return ++this.#count % Math.max(process.stdout.columns ?? 0, LEAST_COLUMNS) === 0 ? `${mark}\n` : mark;
  }

  finish() {
    if (this.#failures.length === 0) return '\n';
    const entries = this.#failures.map(
      (data) => resultLine(data, this.#paint) + errorLines(data, this.#colors),
    );
    return `\n\n${this.#paint('red', 'Failed tests:')}\n\n${entries.join('')}`;
  }
}
