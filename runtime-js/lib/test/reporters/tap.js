// The `tap` reporter: version 13 of the Test Anything Protocol, with details in YAML.

import { load } from 'native:loader';
import { causeOf, show } from '../failure.js';

const ESCAPES = {
  '\b': '\\b',
  '\f': '\\f',
  '\t': '\\t',
  '\n': '\\n',
  '\r': '\\r',
  '\v': '\\v',
  '\\': '\\\\',
  '#': '\\#',
};

/** Keeps a name or a message on its line, and from being read as a directive. */
const escapeLine = (text) => `${text}`.replace(/[\b\f\t\n\r\v\\#]/g, (character) => ESCAPES[character]);

function yamlLines(key, value, ancestors = []) {
  if (value === undefined) return [];
  const name = /^[\w$]+$/.test(key) ? key : JSON.stringify(key);
  const nest = (lines) => lines.map((line) => `  ${line}`);
  if (value === null) return [`${name}: ~`];
  if (typeof value === 'string' && value.includes('\n'))
    return [`${name}: |-`, ...nest(value.split(/\r?\n/))];
  if (typeof value !== 'object' || value instanceof Date || value instanceof RegExp) {
    return [`${name}: ${show(value, { breakLength: Infinity })}`];
  }
  if (ancestors.includes(value)) return [`${name}: <Circular>`];
  return [
    `${name}:`,
    ...nest(Object.entries(value).flatMap(([inner, item]) => yamlLines(inner, item, [...ancestors, value]))),
  ];
}

function errorFields(error) {
  const cause = causeOf(error);
  const source = cause instanceof Error ? cause : {};
  const { failureType, exitCode, signal, message } = error;
  const { code = error.code, name, expected, actual, operator } = source;
  return {
    failureType,
    exitCode,
    signal,
    error: message,
    code,
    name: name === 'Error' ? undefined : name,
    expected,
    actual,
    operator,
  };
}

function detailLines({ details: { duration_ms, type, error }, file, line, column }) {
  const fields = { duration_ms, type };
  if (error) Object.assign(fields, { location: file && `${file}:${line}:${column}` }, errorFields(error));
  const lines = Object.entries(fields).flatMap(([key, value]) => yamlLines(key, value));
  const frames = `${causeOf(error)?.stack}`.match(/(?<=^ {4}at ).*/gm);
  return frames ? [...lines, 'stack: |-', ...frames.map((frame) => `  ${frame}`)] : lines;
}

function directive({ skip, todo, expectFailure }) {
  const note = skip || todo || expectFailure;
  if (!note) return '';
  const word = skip ? 'SKIP' : todo ? 'TODO' : 'EXPECTED FAILURE';
  return ` # ${word}${typeof note === 'string' ? ` ${escapeLine(note)}` : ''}`;
}

function eventLines(type, data) {
  switch (type) {
    case 'test:start':
      return [`# Subtest: ${escapeLine(data.name)}`];
    case 'test:pass':
    case 'test:fail':
      return [
        `${type === 'test:pass' ? 'ok' : 'not ok'} ${data.testNumber} - ${escapeLine(data.name)}${directive(data)}`,
        ...['---', ...detailLines(data), '...'].map((line) => `  ${line}`),
      ];
    case 'test:plan':
      return [`1..${data.count}`];
    case 'test:diagnostic':
      return [`# ${escapeLine(data.message)}`];
    case 'test:coverage':
      return load('test/reporters/coverage-table.js').coverageTable(data.summary, '# ', (_, text) => text);
    case 'test:stdout':
    case 'test:stderr':
      return data.message
        .split(/\r?\n/)
        .filter(Boolean)
        .map((line) => `# ${escapeLine(line)}`);
    default:
      return [];
  }
}

export class Formatter {
  #header = 'TAP version 13\n';

  /** The header, an event's first line, and the rest of it. */
  pieces(type, data) {
    const indent = '    '.repeat(data?.nesting ?? 0);
    const [first, ...rest] = eventLines(type, data).map((line) => `${indent}${line}\n`);
    return [this.finish(), first, rest.join('')];
  }

  format(type, data) {
    return this.pieces(type, data).join('');
  }

  finish() {
    const header = this.#header;
    this.#header = '';
    return header;
  }
}
