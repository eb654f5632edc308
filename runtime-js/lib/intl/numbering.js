// Numbering systems: their digits, and the symbols and patterns that a locale uses with each.

import { data, entryOf, memoized, resources } from './data.js';

const isKnown = (name) =>
  name === 'latn' || (name !== undefined && entryOf(data('digits'), name) !== undefined);

export const usualNumberingSystem = (locale) => resources('numbers', locale).get('default');

/** One that names no system of ten digits gives way to the tag's, and that to the locale's. */
export const chooseNumberingSystem = (asked, { dataLocale, keywords }) =>
  [asked, keywords.nu].find(isKnown) ?? usualNumberingSystem(dataLocale);

/** A function that replaces the Latin digits of a text. */
export const digitsIn = memoized((system) => {
  if (system === 'latn') return (text) => text;
  const digits = [...data('digits')[system]];
  return (text) => text.replace(/\d/g, (digit) => digits[digit]);
});

/** What a system lacks, it takes from the Latin one. */
export function numberElement(locale, system, path) {
  const numbers = resources('numbers', locale);
  return numbers.get(`${system}/${path}`) ?? numbers.get(`latn/${path}`);
}

const symbolsByKey = memoized((_, locale, system) => {
  const numbers = resources('numbers', locale);
  return Object.assign(numbers.table('latn/symbols'), numbers.table(`${system}/symbols`));
});

export const numberSymbols = (locale, system) => symbolsByKey(`${locale} ${system}`, locale, system);
