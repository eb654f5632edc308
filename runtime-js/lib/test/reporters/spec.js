// The `spec` reporter: a tree of results, then the failures in full.

import { load, requireBuiltin } from 'native:loader';
import { errorLines, painter, resultLine } from './text.js';

const LEVEL_COLORS = { warn: 'yellow', error: 'red' };

const indent = (nesting) => '  '.repeat(nesting);

export class Formatter {
  /** Tests that have started and have no line yet. One gets a heading only if a subtest reports first. */
  #started = [];
  #failures = [];
  #colors;
  #paint;

  constructor({ colors }) {
    this.#colors = colors;
    this.#paint = painter(colors);
  }

  format(type, data) {
    switch (type) {
      case 'test:start':
        this.#started.push(data);
        return '';
      case 'test:pass':
      case 'test:fail': {
        if (type === 'test:fail' && data.details.error?.failureType !== 'subtestsFailed')
          this.#failures.push(data);
        const parents = this.#started.splice(0).filter((started) => started.nesting < data.nesting);
        const headings = parents.map(({ nesting, name }) => `${indent(nesting)}▶ ${name}\n`);
        return headings.join('') + indent(data.nesting) + resultLine(data, this.#paint);
      }
      case 'test:diagnostic':
        return `${this.#paint(LEVEL_COLORS[data.level] ?? 'blue', `${indent(data.nesting)}ℹ ${data.message}`)}\n`;
      case 'test:coverage': {
        const { coverageTable } = load('test/reporters/coverage-table.js');
        const paint = (color, text) => this.#paint(color, text, 'blue');
        return `${this.#paint('blue', coverageTable(data.summary, 'ℹ ', paint).join('\n'))}\n`;
      }
      case 'test:summary':
        return data.file === undefined ? this.finish() : '';
      case 'test:watch:restarted':
        this.#started = [];
        this.#failures = [];
        return `\nRestarted at ${new Date().toLocaleString()}\n`;
      case 'test:stdout':
      case 'test:stderr':
        return data.message;
      default:
        return '';
    }
  }

  finish() {
    if (this.#failures.length === 0) return '';
    const entries = this.#failures.splice(0).map((data) => {
      const place = data.file
        ? `test at ${requireBuiltin('path').relative('.', data.file)}:${data.line}:${data.column}\n`
        : '';
      return place + resultLine(data, this.#paint) + errorLines(data, this.#colors);
    });
    return `\n${this.#paint('red', '✖ failing tests:')}\n\n${entries.join('\n')}`;
  }
}
