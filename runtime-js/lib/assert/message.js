// The messages of failed comparisons, with their diffs.

import { isTerminal } from 'native:console';
import { hasColors } from '../util/colors.js';
import { IN_BOTH, ONLY_ACTUAL, editScript } from '../util/diff.js';
import { inspect } from '../util/inspect/index.js';

const TITLES = {
  __proto__: null,
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
};

/** One entry on each line, in a fixed order, so that lines can be compared. */
const ONE_PER_LINE = {
  compact: false,
  sorted: true,
  getters: true,
  depth: 1000,
  maxArrayLength: Infinity,
  customInspect: false,
  showHidden: false,
  showProxy: false,
};

/** Two values of up to this many characters together are shown side by side. */
const SIDE_BY_SIDE_WIDTH = 12;
const CONTEXT_LINES = 5;
const MAX_LINES = 50;
const MAX_CHARACTERS = 512;

const PLAIN = { green: '', red: '', gray: '', end: '' };
const COLORED = { green: '\x1b[32m', red: '\x1b[31m', gray: '\x1b[90m', end: '\x1b[39m' };

const show = (value) => inspect(value, ONE_PER_LINE);
const isObject = (value) => typeof value === 'object' && value !== null;
const clip = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 3)}...` : text);

/** `process.stderr` is made on first touch, which a pipe or a file can be spared. */
const terminal = () => (isTerminal(2) ? process.stderr : undefined);

/** A stack names places, which differ between errors that are otherwise the same. */
function withoutStack(error) {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  Object.defineProperty(copy, 'message', { value: error.message });
  if (Object.hasOwn(error, 'cause')) {
    const { cause } = error;
    const value = cause instanceof Error && cause !== error ? withoutStack(cause) : cause;
    Object.defineProperty(copy, 'cause', { value });
  }
  return copy;
}

const differOnlyByComma = (a, b) => a === b || `${a},` === b || a === `${b},`;

function lineDiff(ours, theirs, { ignoreCommas, isPartial, paint }) {
  const lines = [];
  let context = [];
  let isAbridged = false;
  for (const [side, our, their] of editScript(ours, theirs, ignoreCommas ? differOnlyByComma : undefined)) {
    if (side === IN_BOTH) {
      context.push(`${paint.end}  ${our.endsWith(',') ? our : their}`);
      continue;
    }
    if (context.length > CONTEXT_LINES + 2) {
      context = [
        ...context.slice(0, CONTEXT_LINES),
        `${paint === PLAIN ? '' : '\x1b[34m'}...${paint.end}`,
        context.at(-1),
      ];
      isAbridged = true;
    }
    lines.push(...context);
    context = [];
    if (side !== ONLY_ACTUAL) lines.push(`${paint.red}-${paint.end} ${their}`);
    else if (isPartial && paint !== PLAIN) lines.push(`${paint.gray}  ${our}${paint.end}`);
    else lines.push(`${paint.green}+${paint.end} ${our}`);
  }
  lines.push(...context.slice(0, CONTEXT_LINES));
  return { body: `\n${lines.join('\n').trimEnd()}`, isAbridged };
}

function characterDiff(ours, theirs, paint) {
  const colorOf = (side) => (side === IN_BOTH ? paint.end : side === ONLY_ACTUAL ? paint.green : paint.red);
  const marked = editScript(ours, theirs).map(
    ([side, our, their]) => colorOf(side) + (our ?? their) + paint.end,
  );
  return {
    legend: `${paint.green}actual${paint.end} ${paint.red}expected${paint.end}`,
    body: `\n${marked.join('')}`,
  };
}

function singleLineDiff(actual, expected, ours, theirs, paint) {
  const quoted = [actual, expected].filter((value) => typeof value === 'string').length;
  if (ours.length + theirs.length - 2 * quoted <= SIDE_BY_SIDE_WIDTH)
    return { legend: '', body: `${ours} !== ${theirs}` };
  if (quoted === 2 && paint !== PLAIN) return characterDiff(ours, theirs, paint);
  let body = `\n${paint.green}+${paint.end} ${ours}\n${paint.red}- ${paint.end}${theirs}`;
  if (ours.length + theirs.length <= (terminal()?.columns ?? 80)) {
    const column = ours.split('').findIndex((character, index) => character !== theirs[index]);
    // A difference at the very start is seen without help.
    if (column >= 3) body += `\n${' '.repeat(column + 2)}^`;
  }
  return { body };
}

function differenceMessage({ actual, expected, operator, isFull }, heading) {
  const paint = hasColors(terminal()) ? COLORED : PLAIN;
  const ours = show(actual).split('\n');
  const theirs = show(expected).split('\n');
  const bothObjects = isObject(actual) && isObject(expected);
  const byReference = bothObjects || (typeof actual === 'function' && typeof expected === 'function');
  let title =
    operator === 'strictEqual' && byReference
      ? 'Expected "actual" to be reference-equal to "expected":'
      : TITLES[operator];
  let parts;
  if (ours.length === 1 && theirs.length === 1 && !bothObjects) {
    parts = singleLineDiff(actual, expected, ours[0], theirs[0], paint);
  } else if (ours.join('\n') === theirs.join('\n')) {
    title = 'Values have same structure but are not reference-equal:';
    const isAbridged = ours.length > MAX_LINES && !isFull;
    parts = {
      legend: '',
      isAbridged,
      body: (isAbridged ? [...ours.slice(0, MAX_LINES), '...}'] : ours).join('\n'),
    };
  } else {
    parts = lineDiff(ours, theirs, {
      ignoreCommas: isObject(actual),
      isPartial: operator === 'partialDeepStrictEqual',
      paint,
    });
  }
  const {
    body,
    isAbridged,
    legend = `${paint.green}+ actual${paint.end} ${paint.red}- expected${paint.end}`,
  } = parts;
  return `${heading || title}\n${legend}${isAbridged ? '\n... Skipped lines' : ''}\n${body}\n`;
}

function samenessMessage({ actual, operator, isFull }) {
  let title = 'Expected "actual" not to be strictly deep-equal to:';
  if (operator === 'notStrictEqual') {
    title =
      Object(actual) === actual
        ? 'Expected "actual" not to be reference-equal to "expected":'
        : 'Expected "actual" to be strictly unequal to:';
  }
  let lines = show(actual).split('\n');
  if (lines.length === 1) return `${title}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  if (lines.length > MAX_LINES && !isFull) lines = [...lines.slice(0, MAX_LINES - 4), '...'];
  return `${title}\n\n${lines.join('\n')}\n`;
}

function looseMessage({ actual, expected, operator, isFull }) {
  const limit = isFull ? Infinity : MAX_CHARACTERS;
  const shown = [show(actual), show(expected)];
  if (operator === 'notDeepEqual' && shown[0] === shown[1]) {
    return `Expected "actual" not to be loosely deep-equal to:\n\n${clip(shown[0], 2 * limit)}`;
  }
  const [ours, theirs] = shown.map((text) => clip(text, limit));
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual') return `${ours} ${operator} ${theirs}`;
  const not = operator === 'deepEqual' ? '' : ' not';
  return `Expected values${not} to be loosely deep-equal:\n\n${ours}\n\nshould${not} loosely deep-equal\n\n${theirs}`;
}

/** The message of an `AssertionError` that was made with these options. */
export function failureMessage({ actual, expected, operator, message, diff }) {
  const isGiven = message !== undefined && message !== null;
  if (isGiven && !(operator in TITLES)) return String(message);
  const failure = { actual, expected, operator, isFull: diff === 'full' };
  if ([actual, expected].every((value) => value instanceof Error && 'stack' in value)) {
    failure.actual = withoutStack(actual);
    failure.expected = withoutStack(expected);
  }
  if (operator in TITLES) return differenceMessage(failure, isGiven ? String(message) : '');
  return operator === 'notStrictEqual' || operator === 'notDeepStrictEqual'
    ? samenessMessage(failure)
    : looseMessage(failure);
}
