// Brace expansion: `a{b,c}` and `{1..3}`.

import { codedError } from '../internal/errors.js';

const MAX_EXPANSIONS = 100_000;
const RANGE = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.(-?\d+))?$/i;

function checkCount(count) {
  if (count <= MAX_EXPANSIONS) return;
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `The pattern has more than ${MAX_EXPANSIONS} expansions`);
}

function rangeChoices(body) {
  const [, first, last, step] = RANGE.exec(body) ?? [];
  const isNumeric = /\d/.test(first);
  if (first === undefined || isNumeric !== /\d/.test(last)) return undefined;
  const [from, to] = [first, last].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)));
  const stride = (Math.abs(step) || 1) * (from <= to ? 1 : -1);
  const length = Math.floor((to - from) / stride) + 1;
  checkCount(length);
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  const textOf = (value) => (isNumeric ? String(value).padStart(width, '0') : String.fromCharCode(value));
  return Array.from({ length }, (_, index) => textOf(from + index * stride));
}

/** Each of `heads` followed by each of `tails`. */
function product(heads, tails) {
  checkCount(heads.length * tails.length);
  return heads.flatMap((head) => tails.map((tail) => head + tail));
}

/** Every text that `pattern` stands for. Braces that hold no list and no range are plain characters. */
export function expandBraces(pattern) {
  const enclosing = [];
  let group = { before: [''], choices: [] };
  let current = [''];
  for (const token of pattern.match(/[{},]|[^{},]+/g) ?? []) {
    if (token === '{') {
      enclosing.push(group);
      group = { before: current, choices: [] };
      current = [''];
    } else if (token === ',' && enclosing.length > 0) {
      group.choices.push(current);
      current = [''];
    } else if (token === '}' && enclosing.length > 0) {
      const choices =
        group.choices.length > 0
          ? [...group.choices, current].flat()
          : current.flatMap((body) => rangeChoices(body) ?? `{${body}}`);
      current = product(group.before, choices);
      group = enclosing.pop();
    } else {
      current = product(current, [token]);
    }
  }
  for (; enclosing.length > 0; group = enclosing.pop()) {
    const body = group.choices.reduceRight((rest, choice) => product(product(choice, [',']), rest), current);
    current = product(product(group.before, ['{']), body);
  }
  return current;
}
