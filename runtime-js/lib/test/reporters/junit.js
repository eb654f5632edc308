// The `junit` reporter: JUnit's XML, written when the run ends.

import { requireBuiltin } from 'native:loader';
import { show } from '../failure.js';

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\n': '&#10;' };

/** XML has no way to hold most control characters. */
const printable = (text) => `${text}`.replace(/[\0-\b\v\f\x0e-\x1f]/g, '\ufffd');
const escapeWith = (pattern, text) => printable(text).replace(pattern, (character) => ENTITIES[character]);

function element(tag, attributes, children = []) {
  const pairs = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const opening = tag + pairs.map(([name, value]) => ` ${name}="${escapeWith(/[&<>"\n]/g, value)}"`).join('');
  return children.length === 0
    ? [`<${opening}/>`]
    : [`<${opening}>`, ...children.map((line) => `\t${line}`), `</${tag}>`];
}

function caseLines({ name, file, skip, todo, details: { error } }, time) {
  const parts = [];
  if (skip || todo)
    parts.push(element('skipped', { type: skip ? 'skipped' : 'todo', message: skip || todo }));
  if (error) {
    const body = escapeWith(/[&<>]/g, show(error, { breakLength: Infinity }));
    parts.push(element('failure', { type: error.failureType, message: error.message.trim() }, [body]));
  }
  return element('testcase', { name, time, classname: 'test', file, failure: error?.message }, parts.flat());
}

function suiteLines({ name }, time, { lines, results }) {
  const failures = results.filter((result) => result.hasFailed).length;
  const skipped = results.filter((result) => result.hasSkipped).length;
  const hostname = requireBuiltin('os').hostname();
  return element(
    'testsuite',
    { name, time, disabled: 0, errors: 0, tests: results.length, failures, skipped, hostname },
    lines,
  );
}

export class Formatter {
  /** For each level of nesting, what has been reported there and waits for its parent. */
  #levels = [];

  #level(nesting) {
    this.#levels[nesting] ??= { lines: [], results: [] };
    return this.#levels[nesting];
  }

  format(type, data) {
    if (type === 'test:diagnostic') {
      this.#level(data.nesting).lines.push(
        `<!-- ${printable(data.message).replaceAll('--', '&#45;&#45;')} -->`,
      );
    } else if (type === 'test:pass' || type === 'test:fail') {
      const [inner] = this.#levels.splice(data.nesting + 1);
      const time = (data.details.duration_ms / 1000).toFixed(6);
      const level = this.#level(data.nesting);
      for (const line of inner ? suiteLines(data, time, inner) : caseLines(data, time))
        level.lines.push(line);
      const hasSkipped = inner ? inner.results.some((result) => result.hasSkipped) : data.skip || data.todo;
      level.results.push({ hasFailed: data.details.error, hasSkipped });
    }
    return '';
  }

  finish() {
    return `<?xml version="1.0" encoding="utf-8"?>\n${element('testsuites', {}, this.#level(0).lines).join('\n')}\n`;
  }
}
