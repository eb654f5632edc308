// Primitives and property keys as `inspect` shows them.

import { escapeText, isPlainKey, quote } from 'native:util';

/** A string up to this long is never split at its line breaks. */
const SHORT_STRING = 16;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

const groupDigits = (digits) => digits.replace(/(?<=\d)(?=(\d{3})+$)/g, '_');

/** A number or a bigint, without colour. */
export function numberText(value, separate) {
  if (typeof value === 'bigint') return `${separate ? groupDigits(`${value}`) : value}n`;
  if (value === 0) return 1 / value < 0 ? '-0' : '0';
  const text = `${value}`;
  if (!separate || text.includes('e')) return text;
  const [whole, fraction] = text.split('.');
  return groupDigits(whole) + (fraction ? `.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}` : '');
}

function stringText(value, options, indent) {
  const { stylize, maxStringLength } = options;
  let text = value;
  let rest = '';
  if (value.length > maxStringLength) {
    text = value.slice(0, maxStringLength);
    rest = `... ${counted(value.length - maxStringLength, 'more character')}`;
  }
  const isLong = text.length > SHORT_STRING && text.length > options.breakLength - indent - 4;
  if (!isLong || options.compact === true || !text.includes('\n'))
    return stylize(quote(text), 'string') + rest;
  const lines = text.match(/[^\n]*\n|[^\n]+/g).map((line) => stylize(quote(line), 'string'));
  return lines.join(` +\n${' '.repeat(indent + 2)}`) + rest;
}

export function primitiveText(value, options, indent) {
  const type = typeof value;
  if (type === 'string') return stringText(value, options, indent);
  if (type === 'number' || type === 'bigint') {
    return options.stylize(numberText(value, options.numericSeparator), type);
  }
  return options.stylize(String(value), value === null ? 'null' : type);
}

/** A key that is not enumerable goes in brackets. */
export function keyText(key, enumerable, stylize) {
  let text;
  if (typeof key === 'symbol') text = stylize(escapeText(String(key)), 'symbol');
  else if (key === '__proto__') text = "['__proto__']";
  else text = isPlainKey(key) ? stylize(key, 'name') : stylize(quote(key), 'string');
  return enumerable ? text : `[${text}]`;
}
