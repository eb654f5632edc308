// CLDR's patterns for numbers, such as `¤#,##0.00;(¤#,##0.00)`, and the words around a number.

import { data, memoized, resources } from './data.js';
import { field, fill, literal } from './parts.js';
import { subtags } from './tags.js';

const SUBPATTERN = /^((?:'[^']*'|[^'#0;])*)([#0][#0,.]*)?((?:'[^']*'|[^';])*)(?:;(.+))?$/s;
const UNIT_TABLES = { long: 'units', short: 'unitsShort', narrow: 'unitsNarrow' };
const UNIT_KINDS =
  'duration length digital mass temperature volume speed concentr area angle consumption'.split(' ');

/** The text before and after the digits, the sizes of their groups, and the pattern for negative numbers. */
export const parsePattern = memoized((pattern) => {
  const [, prefix, digits = '', suffix, negative] = SUBPATTERN.exec(pattern);
  const groups = digits.split('.')[0].split(',').slice(1);
  return {
    prefix,
    suffix,
    digits,
    firstGroup: groups.at(-1)?.length,
    laterGroups: (groups.at(-2) ?? groups.at(-1))?.length,
    negative: negative && parsePattern(negative),
  };
});

/** The parts of a prefix or suffix. `symbols` has those of each special character, and `words` makes the rest. */
function affixParts(affix, symbols, words) {
  return affix.split(/([-+%¤~])(?=(?:[^']*'[^']*')*[^']*$)/).flatMap((piece, index) => {
    if (index % 2) return symbols[piece];
    return words(piece.replace(/'([^']*)'/g, (_, quoted) => quoted || "'"));
  });
}

/**
 * The parts before and after the digits.
 * @param {string} sign `-`, `+` or nothing, after `~` for a number that is approximate.
 */
export function affixes(pattern, sign, symbols, isCompact) {
  const { negative } = pattern;
  const hasMinus = negative && `${negative.prefix}${negative.suffix}`.includes('-');
  const usesNegative = negative && (sign.endsWith('-') || (sign !== '' && hasMinus));
  const { prefix, suffix } = usesNegative ? negative : pattern;
  const words = isCompact ? (text) => field('compact', text) : literal;
  const signed = (affix) => affix.replace(/'[^']*'|-/g, (text) => (text === '-' ? sign || '-' : text));
  return [usesNegative ? signed(prefix) : sign + prefix, signed(suffix)].map((affix) =>
    affixParts(affix, symbols, words),
  );
}

/** By the power of ten of a number: the `power` that the notation takes out, and a pattern for each plural form. */
export function compactForms(locale, system, display, isMoney) {
  const numbers = resources('numbers', locale);
  const kind = isMoney ? 'currencyFormat' : 'decimalFormat';
  const layers = [display === 'long' ? 'patternsLong' : 'patternsShort', 'patternsShort']
    .flatMap((table) => [system, 'latn'].map((name) => numbers.layers(`${name}/${table}/${kind}`)))
    .find((found) => found.length > 0);
  const result = [];
  for (const [size, forms] of layers.flatMap(Object.entries)) {
    result[size.length - 1] ??= { power: 0, forms: {} };
    const entry = result[size.length - 1];
    for (const [category, pattern] of Object.entries(forms)) {
      if (category in entry.forms) continue;
      entry.forms[category] = pattern;
      const zeros = pattern === '0' ? 0 : parsePattern(pattern).digits.length;
      if (zeros > 0) entry.power ||= size.length - zeros;
    }
  }
  return result;
}

function simpleUnitForms(units, table, unit) {
  const kind = UNIT_KINDS.find((name) => units.get(`unitsShort/${name}/${unit}`));
  return kind && units.table(`${table}/${kind}/${unit}`);
}

/** For each plural form, a pattern such as `{0} metres`. */
export function unitForms(locale, unit, display) {
  const units = resources('units', locale);
  const table = UNIT_TABLES[display];
  const whole = simpleUnitForms(units, table, unit);
  if (whole) return whole;
  const [forms, divisor] = unit.split('-per-').map((name) => simpleUnitForms(units, table, name));
  const name = (divisor.one ?? divisor.other).replace('{0}', '').trim();
  const per = divisor.per ?? fill(units.get(`${table}/compound/per`), '{0}', name);
  return Object.fromEntries(Object.entries(forms).map(([category, form]) => [category, fill(per, form)]));
}

/** For each plural form, a pattern such as `{0} euros`. */
export function currencyForms(locale, currency, categories) {
  const currencies = resources('currencies', locale);
  const [patterns, names] = [
    currencies.table('CurrencyUnitPatterns'),
    currencies.table(`CurrencyPlurals/${currency}`),
  ];
  const usual = names.other ?? currencies.get(`Currencies/${currency}`)?.[1] ?? currency;
  const form = (category) => fill(patterns[category] ?? patterns.other, '{0}', names[category] ?? usual);
  return Object.fromEntries(categories.map((category) => [category, form(category)]));
}

/** A currency's `symbol`, and the `pattern` and separators that a few have of their own. */
export function currencyStyle(locale, currency, display) {
  const currencies = resources('currencies', locale);
  const [usual = currency, , own] = currencies.get(`Currencies/${currency}`) ?? [];
  // ICU writes every currency in the manner of the region's own.
  const local = data('currencyOfRegion')[subtags(locale).region];
  const [pattern, decimal, group] = own ?? currencies.get(`Currencies/${local}`)?.[2] ?? [];
  const narrow = display === 'narrowSymbol' ? currencies.get(`Currencies%narrow/${currency}`) : undefined;
  return { symbol: display === 'code' ? currency : (narrow ?? usual), pattern, decimal, group };
}
