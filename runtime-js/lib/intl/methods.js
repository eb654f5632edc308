// The `toLocale…` methods of numbers, dates and strings. Each gets its receiver, already checked, first.

import { load } from 'native:loader';

/** Remembers what `create` made last, for arguments that cannot have changed since, and what it makes of none. */
function reusing(create) {
  let last;
  let usual;
  return (locales, options) => {
    if (locales === undefined && options === undefined) {
      usual ??= create();
      return usual;
    }
    const isPlain = Object(locales) !== locales && (options === undefined || options?.constructor === Object);
    if (!isPlain || (options && Object.values(options).some((value) => Object(value) === value)))
      return create(locales, options);
    const key = `${typeof locales} ${locales} ${options && Object.entries(options).map(([name, value]) => `${name} ${typeof value} ${String(value)}`)}`;
    if (last?.key !== key) last = { key, made: create(locales, options) };
    return last.made;
  };
}

function dateMethod(kinds) {
  const writer = reusing((locales, options) =>
    load('intl/date-time-format.js').dateWriter(locales, options, kinds, kinds),
  );
  return (time, locales, options) =>
    Number.isNaN(time) ? 'Invalid Date' : writer(locales, options).text(time);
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
