// The shortest edit between two sequences, by Myers' algorithm, and `util.diff` on top of it.

import { validateString } from '../internal/validators.js';

export const ONLY_ACTUAL = 1;
export const ONLY_EXPECTED = -1;
export const IN_BOTH = 0;

/** Time and memory grow with the square of the edits. Past this many, what is left counts as all different. */
const MAX_EDITS = 1500;

/** Whether the best path to diagonal `k` comes from the one above, by taking an item of `expected`. */
const comesFromAbove = (row, edits, k) =>
  k === -edits || (k !== edits && row[k + edits - 2] < row[k + edits]);

/** `rows[d][k + d]` is how far into `actual` a path of `d` edits gets on the diagonal `k`. */
function search(actual, expected, areSame) {
  const rows = [];
  let furthest = { x: 0, y: 0, edits: 0 };
  for (let edits = 0; edits <= MAX_EDITS; edits++) {
    const previous = rows.at(-1);
    const row = new Int32Array(2 * edits + 1);
    rows.push(row);
    for (let k = -edits; k <= edits; k += 2) {
      let x = 0;
      if (edits > 0)
        x = comesFromAbove(previous, edits, k) ? previous[k + edits] : previous[k + edits - 2] + 1;
      let y = x - k;
      while (x < actual.length && y < expected.length && areSame(actual[x], expected[y])) {
        x++;
        y++;
      }
      row[k + edits] = x;
      if (x > actual.length || y > expected.length || x + y <= furthest.x + furthest.y) continue;
      furthest = { x, y, edits };
      if (x === actual.length && y === expected.length) return { rows, ...furthest };
    }
  }
  return { rows, ...furthest };
}

/** @returns {[side: number, actualItem: unknown, expectedItem: unknown][]} */
export function editScript(actual, expected, areSame = (a, b) => a === b) {
  let { rows, x, y, edits } = search(actual, expected, areSame);
  const steps = [];
  for (let i = expected.length; i > y; i--) steps.push([ONLY_EXPECTED, undefined, expected[i - 1]]);
  for (let i = actual.length; i > x; i--) steps.push([ONLY_ACTUAL, actual[i - 1], undefined]);
  for (; edits > 0; edits--) {
    const k = x - y;
    const previous = rows[edits - 1];
    const fromAbove = comesFromAbove(previous, edits, k);
    const matchStart = fromAbove ? previous[k + edits] : previous[k + edits - 2] + 1;
    while (x > matchStart) steps.push([IN_BOTH, actual[--x], expected[--y]]);
    steps.push(fromAbove ? [ONLY_EXPECTED, undefined, expected[--y]] : [ONLY_ACTUAL, actual[--x], undefined]);
  }
  while (x > 0) steps.push([IN_BOTH, actual[--x], expected[--y]]);
  return steps.reverse();
}

function validateText(value, name) {
  if (!Array.isArray(value)) validateString(value, name);
  else for (const [index, item] of value.entries()) validateString(item, `${name}[${index}]`);
}

export function diff(actual, expected) {
  if (actual === expected) return [];
  validateText(actual, 'actual');
  validateText(expected, 'expected');
  return editScript(actual, expected).map(([side, ours, theirs]) => [side, ours ?? theirs]);
}
