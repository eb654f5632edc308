// What the reporters for people have in common.

import { causeOf, show } from '../failure.js';

const CODES = { red: 31, green: 32, yellow: 33, blue: 34, gray: 90, plain: 39 };

export function painter(colors) {
  return (color, text, around = 'plain') =>
    colors ? `\x1b[${CODES[color]}m${text}\x1b[${CODES[around]}m` : text;
}

const noted = (note, fallback) => ` # ${typeof note === 'string' ? note : fallback}`;

function appearance({ skip, todo, details }) {
  if (skip) return ['gray', '﹣'];
  if (!details.error) return ['green', '✔'];
  return todo ? ['yellow', '⚠'] : ['red', '✖'];
}

/** One test's outcome, name and duration. */
export function resultLine(data, paint) {
  const { name, skip, todo, expectFailure, details } = data;
  const [color, mark] = appearance(data);
  const duration = details.duration_ms ? ` ${paint('gray', `(${details.duration_ms}ms)`)}` : '';
  let note = '';
  if (skip) note = noted(skip, 'SKIP');
  else if (todo) note = noted(todo, 'TODO');
  else if (expectFailure) note = noted(expectFailure, 'EXPECTED FAILURE');
  return `${paint(color, `${mark} ${name}`)}${duration}${paint(color, note)}\n`;
}

export function errorLines({ details }, colors) {
  return `  ${show(causeOf(details.error), { colors, breakLength: Infinity }).replaceAll('\n', '\n  ')}\n`;
}
