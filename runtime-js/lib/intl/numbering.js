// Numbering systems. Text is written with Latin digits, which are replaced at the end.

import { data, entryOf } from './data.js';

const WITH_DIGITS = ['integer', 'fraction', 'exponentInteger'];

const literal = (value) => (value ? [{ type: 'literal', value }] : []);

const isKnown = (name) =>
  name === 'latn' || (name !== undefined && entryOf(data('numbering').systems, name) !== undefined);

/** Reads the option. One that names no system of ten digits gives way to the tag's, and that to the locale's. */
export const readNumberingSystem = (options, { locale, keywords }) =>
  [options.identifier('numberingSystem'), keywords.nu].find(isKnown) ??
  data('common').defaultNumbering[locale] ??
  'latn';

export function withDigits(text, system) {
  if (system === 'latn') return text;
  const digits = [...data('numbering').systems[system].digits];
  return text.replace(/\d/g, (digit) => digits[digit]);
}

/** The system's own symbol for a type of part. Only the Arabic ones have any. */
export const symbolOf = (system, type) =>
  system === 'latn' ? undefined : data('numbering').systems[system].symbols?.[type];

/** The parts of a number, in another system. */
export function inSystem(parts, system) {
  if (system === 'latn') return parts;
  const hasSymbols = symbolOf(system, 'decimal') !== undefined;
  return parts.flatMap(({ type, value }) => {
    if (WITH_DIGITS.includes(type)) return { type, value: withDigits(value, system) };
    // The system's symbols bring their own marks of direction.
    if (hasSymbols && type === 'literal') return literal(value.replaceAll('\u200e', ''));
    const symbol = symbolOf(system, type === 'exponentMinusSign' ? 'minusSign' : type);
    if (symbol === undefined) return { type, value };
    const [, before, sign, after] = /^(\p{Cf}*)(.*?)(\p{Cf}*)$/u.exec(symbol);
    return [...literal(before), { type, value: sign }, ...literal(after)];
  });
}
