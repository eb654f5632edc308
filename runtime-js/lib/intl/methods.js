// The `toLocale…` methods of numbers, dates and strings. Each gets its receiver, already checked, first.

import { zoneId } from 'native:intl';
import { load } from 'native:loader';
import { memoized } from './data.js';

const { getOwnPropertyNames, getPrototypeOf, prototype: PLAIN } = Object;

/** Text that differs for arguments that differ, or undefined for those that may hide something from it. */
function keyOf(value, plainPrototype) {
  if (value === undefined) return '';
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value === 'number' || typeof value === 'boolean') return `${value}`;
  if (typeof value !== 'object' || value === null || getPrototypeOf(value) !== plainPrototype)
    return undefined;
  const names = getOwnPropertyNames(value);
  let key = '{';
  for (let index = 0; index < names.length; index++) {
    const item = keyOf(value[names[index]]);
    if (item === undefined) return undefined;
    key += `${names[index]}:${item},`;
  }
  return key;
}

/** Remembers what `create` makes of each locale and options. `state` is whatever else that depends on. */
function reusing(create) {
  const remembered = memoized((_, locales, options) => create(locales, options));
  return (locales, options, state = '') => {
    if (locales === undefined && options === undefined) return remembered(state);
    const [first, second] = [keyOf(locales, Array.prototype), keyOf(options, PLAIN)];
    if (first === undefined || second === undefined) return create(locales, options);
    return remembered(`${state}|${first}|${second}`, locales, options);
  };
}

function dateMethod(kinds) {
  const writer = reusing((locales, options) =>
    load('intl/date-time-format.js').dateWriter(locales, options, kinds, kinds),
  );
  return (time, locales, options) =>
    Number.isNaN(time) ? 'Invalid Date' : writer(locales, options, zoneId() ?? process.env.TZ).text(time);
}

const numberWriter = reusing((locales, options) =>
  load('intl/number-format.js').numberWriter(locales, options),
);
const collator = reusing((locales, options) => new (load('intl/collator.js').Collator)(locales, options));

export const number = (value, locales, options) => numberWriter(locales, options).text(value);
export const dateAndTime = dateMethod(['date', 'time']);
export const date = dateMethod(['date']);
export const time = dateMethod(['time']);
export const compare = (text, other, locales, options) => collator(locales, options).compare(text, other);
export const upperCase = (text, locales) =>
  locales === undefined ? text.toUpperCase() : load('intl/casing.js').upperCase(text, locales);
export const lowerCase = (text, locales) =>
  locales === undefined ? text.toLowerCase() : load('intl/casing.js').lowerCase(text, locales);
