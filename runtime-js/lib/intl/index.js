// `Intl`. Each constructor is compiled when it is first read.

import { defineLazyExports } from '../internal/lazy.js';
import { data, entryOf } from './data.js';
import { getCanonicalLocales } from './tags.js';
import { defineHidden, tag } from './options.js';

const FILES = {
  DateTimeFormat: 'date-time-format',
  NumberFormat: 'number-format',
  Collator: 'collator',
  PluralRules: 'plural-rules',
  RelativeTimeFormat: 'relative-time-format',
  ListFormat: 'list-format',
  Locale: 'locale',
  DisplayNames: 'display-names',
  Segmenter: 'segmenter',
  DurationFormat: 'duration-format',
};

const supportedValuesOf = (key) => {
  const values = entryOf(data('values'), `${key}`);
  if (values === undefined) throw new RangeError(`Invalid key : ${key}`);
  return [...values];
};

export const intl = {};
defineHidden(
  intl,
  'getCanonicalLocales',
  { getCanonicalLocales: (tags) => getCanonicalLocales(tags) }.getCanonicalLocales,
);
defineHidden(intl, 'supportedValuesOf', supportedValuesOf);
for (const [name, file] of Object.entries(FILES))
  defineLazyExports(intl, `intl/${file}.js`, [name], { enumerable: false });
tag(intl, 'Intl');
