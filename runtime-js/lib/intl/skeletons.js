// Patterns for dates, such as `MMM d, y`, and their skeletons, such as `yMMMd`, which only say what is shown.
// The letters are those of Unicode's Technical Standard 35.

import { memoized } from './data.js';

/** The fields, from the largest. Each has its letters, and how far each letter is from the first in meaning. */
const LETTERS = {
  era: { G: 0 },
  year: { y: 0, Y: 1, u: 2, r: 3, U: 0 },
  month: { M: 0, L: 1 },
  weekday: { E: 0, e: 1, c: 2 },
  day: { d: 0 },
  dayPeriod: { a: 0, b: 1, B: 3 },
  hour: { h: 0, K: 1, H: 10, k: 11 },
  minute: { m: 0 },
  second: { s: 0 },
  fraction: { S: 0 },
  zone: { z: 0, O: 1, Z: 1, v: 2 },
};

export const FIELDS = Object.keys(LETTERS);
export const FIELD_OF = { __proto__: null };
for (const name of FIELDS) for (const letter of Object.keys(LETTERS[name])) FIELD_OF[letter] = name;

/** The pieces of a pattern: `{ text }` for a literal, and `{ letter, length }` for a field. */
export const tokensOf = memoized((pattern) =>
  (pattern.match(/([a-zA-Z])\1*|(?:'[^']*'|[^a-zA-Z'])+/g) ?? []).map((source) =>
    /^[a-zA-Z]/.test(source)
      ? { source, letter: source[0], length: source.length }
      : { source, text: source.replace(/''|'/g, (quotes) => quotes.slice(1)) },
  ),
);

/** A pattern with what `change` makes of each field. */
export const mapFields = (pattern, change) =>
  tokensOf(pattern)
    .map((token) => (token.letter ? change(token) : token.source))
    .join('');

export const hasLetter = (pattern, letters) =>
  tokensOf(pattern).some(({ letter }) => letter && letters.includes(letter));

/**
 * A field with its `rank`, a number that is close for forms that are alike: positive for digits, and negative for
 * names. The `base` leaves out the widths that make no difference of kind.
 */
function describe(source) {
  const [letter, { length }] = [source[0], source];
  const offset = 16 * LETTERS[FIELD_OF[letter]][letter];
  const isNumeric = 'yYurdhKHkmsS'.includes(letter) || ('MLec'.includes(letter) && length < 3);
  const width = { 4: 0x104, 5: 0x101, 6: 0x102 }[letter === 'Z' ? 5 : length] ?? 0x103;
  const base = isNumeric || (length < 4 && !'MLec'.includes(letter)) ? letter : source;
  return { source, letter, length, base, rank: isNumeric ? 0x100 + offset + length : -width - offset };
}

const described = memoized(describe);

/** The fields of a pattern or a skeleton, by name. A clock of twelve hours implies a period of the day. */
export function fieldsOf(pattern) {
  const fields = { __proto__: null };
  for (const source of pattern.replace(/'[^']*'/g, ' ').match(/([a-zA-Z])\1*/g) ?? []) {
    if (source[0] in FIELD_OF) fields[FIELD_OF[source[0]]] = described(source);
  }
  if (fields.minute && fields.fraction) fields.second ??= described('s');
  if (fields.hour && 'Hk'.includes(fields.hour.letter)) fields.dayPeriod = undefined;
  else if (fields.hour) fields.dayPeriod ??= { ...described('a'), isImplied: true };
  return fields;
}

export function skeletonOf(pattern) {
  const fields = fieldsOf(pattern);
  return FIELDS.map((name) => (fields[name]?.isImplied ? '' : fields[name]?.source)).join('');
}

export const isNumeric = (source) => described(source).rank > 0;
