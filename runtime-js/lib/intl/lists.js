// Joining the items of a list.

import { resources } from './data.js';
import { fill, literal } from './parts.js';

const TYPES = { conjunction: 'standard', disjunction: 'or', unit: 'unit' };

/** By language: a conjunction, the words before which it changes, and what it becomes. */
const CHANGES = {
  __proto__: null,
  es: [
    [' y ', /^(i|hi(?![ae]))/i, ' e '],
    [' o ', /^(o|ho|8|11( |$))/i, ' u '],
  ],
  he: [[' ו', /^\P{Script=Hebrew}/u, ' ו-']],
};

/** A function from items, each a list of parts, to the parts of their list. */
export function listJoiner(locale, type, style) {
  const words = resources('words', locale);
  const table = `listPattern/${TYPES[type]}${style === 'long' ? '' : `-${style}`}`;
  const [pair, start, middle, end] = ['2', 'start', 'middle', 'end'].map((place) =>
    fill(words.get(`${table}/${place}`), '\0', '\0').split('\0'),
  );
  const changes = CHANGES[locale.split('-')[0]];
  const adapted = (separator, next) =>
    changes?.find(([usual, starts]) => usual === separator && starts.test(next))?.[2] ?? separator;

  return (items) => {
    const openings = [];
    const parts = items.flatMap((item, index) => {
      if (index === 0) return item;
      const isLast = index === items.length - 1;
      const [before, between, after] = index === 1 ? (isLast ? pair : start) : isLast ? end : middle;
      if (before) openings.push(before);
      return [...literal(isLast ? adapted(between, item[0].value) : between), ...item, ...literal(after)];
    });
    return [...literal(openings.reverse().join('')), ...parts];
  };
}
