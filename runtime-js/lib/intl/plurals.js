// A locale's plural forms.

import { Plurals } from 'native:intl';
import { closestEntry, data, memoized } from './data.js';

const CATEGORIES = ['zero', 'one', 'two', 'few', 'many'];

const rulesOfSet = memoized((set) => {
  const conditions = data('plurals').rules[set] ?? {};
  const named = CATEGORIES.filter((category) => category in conditions);
  const rules = new Plurals(named.map((category) => conditions[category]));
  const categories = [...named, 'other'];
  return { categories, select: (numeral, exponent = 0) => categories[rules.select(numeral, exponent)] };
});

/** The `categories` of a locale, and `select(numeral, exponent)`, which gives that of a number as it is shown. */
export const pluralsOf = (locale, type = 'cardinal') =>
  rulesOfSet(closestEntry(data('plurals')[type], locale));

/** The category of a range, from those of its ends. */
export function rangeCategory(locale, start, end) {
  const { locales, rules } = data('pluralRanges');
  const ranges = rules[locales[locale.split('-')[0]]];
  return ranges?.find(([first, second]) => first === start && second === end)?.[2] ?? 'other';
}
