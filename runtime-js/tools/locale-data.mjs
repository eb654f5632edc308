// Writes lib/intl/data, by asking the Intl of the Node that runs it for the facts in its CLDR data:
//   node runtime-js/tools/locale-data.mjs
// A regional locale holds only what differs from its language.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dateData } from './locale-dates.mjs';
import { currencyDigits, numberData, pluralForms, template } from './locale-numbers.mjs';
import { availableTags, collationData, keywordAliases, numberingData, preferences } from './locale-tags.mjs';
import { zoneAliases, zoneData } from './locale-zones.mjs';

const LOCALES =
  `en en-AU en-CA en-GB en-IE en-IN en-NZ en-SG en-ZA ar cs da de de-AT de-CH el es es-AR es-CL es-CO es-MX es-US fi fr
  fr-BE fr-CA fr-CH he hi hu id it ja ko nb nl nl-BE pl pt pt-PT ro ru sv tr uk vi zh zh-HK zh-TW`.split(
    /\s+/,
  );
const WIDTHS = ['long', 'short', 'narrow'];
const VERSION = 1;

const mapKeys = (keys, make) => Object.fromEntries(keys.map((key) => [key, make(key)]));

function listData(locale) {
  const separators = (type, style) => {
    const between = (items) =>
      new Intl.ListFormat(locale, { type, style }).format(items).split(/[A-D]/).slice(1, -1);
    return [...between(['A', 'B']), ...between(['A', 'B', 'C', 'D'])];
  };
  return mapKeys(['conjunction', 'disjunction', 'unit'], (type) =>
    mapKeys(WIDTHS, (style) => separators(type, style)),
  );
}

function relativeTimeData(locale, style, unit) {
  const [always, auto] = ['always', 'auto'].map(
    (numeric) => new Intl.RelativeTimeFormat(locale, { style, numeric }),
  );
  const named = [-2, -1, 0, 1, 2].filter((value) => auto.format(value, unit) !== always.format(value, unit));
  return {
    past: pluralForms(locale, (value) => template(always.formatToParts(-value, unit))),
    future: pluralForms(locale, (value) => template(always.formatToParts(value, unit))),
    ...mapKeys(named, (value) => auto.format(value, unit)),
  };
}

function localeData(locale) {
  const units = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'];
  return {
    ...numberData(locale),
    // V8 aborts on one Swiss pattern, and the others are Germany's.
    ...dateData(locale === 'de-CH' ? 'de' : locale),
    lists: listData(locale),
    relativeTime: mapKeys(WIDTHS, (style) => mapKeys(units, (unit) => relativeTimeData(locale, style, unit))),
  };
}

/** What `data` has that `base` lacks or has otherwise, with null for what only `base` has. */
function difference(data, base) {
  if (JSON.stringify(data) === JSON.stringify(base)) return undefined;
  if (data?.constructor !== Object || base?.constructor !== Object) return data ?? null;
  return mapKeys(Object.keys({ ...base, ...data }), (key) => difference(data[key], base[key]));
}

function englishNames(style) {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const pairs = letters.flatMap((first) => letters.map((second) => first + second));
  const codes = {
    language: [
      ...pairs,
      ...LOCALES,
      'en-US',
      'es-ES',
      'es-419',
      'fr-CH',
      'nl-BE',
      'pt-BR',
      'zh-Hans',
      'zh-Hant',
      'fil',
      'haw',
      'yue',
    ],
    region: [...pairs.map((pair) => pair.toUpperCase()), '001', '150', '419'],
    script: ['Arab', 'Cyrl', 'Deva', 'Grek', 'Hans', 'Hant', 'Hebr', 'Jpan', 'Kore', 'Latn', 'Thai'],
    currency: Intl.supportedValuesOf('currency'),
    calendar: Intl.supportedValuesOf('calendar'),
    dateTimeField: [
      'era',
      'year',
      'quarter',
      'month',
      'weekOfYear',
      'weekday',
      'day',
      'dayPeriod',
      'hour',
      'minute',
      'second',
      'timeZoneName',
    ],
  };
  return mapKeys(Object.keys(codes), (type) => {
    const names = new Intl.DisplayNames('en', { type, style, fallback: 'none' });
    return mapKeys(codes[type], (code) => names.of(code));
  });
}

function write(name, data) {
  const entries = Object.entries({ version: VERSION, ...data }).filter(([, value]) => value !== undefined);
  const lines = entries.map(([key, value]) => `"${key}":${JSON.stringify(value)}`);
  writeFileSync(new URL(`../lib/intl/data/${name}.json`, import.meta.url), `{\n${lines.join(',\n')}\n}\n`);
}

mkdirSync(new URL('../lib/intl/data/zones', import.meta.url), { recursive: true });
for (const [folder, describe] of [
  ['', localeData],
  ['zones/', zoneData],
]) {
  const all = mapKeys(LOCALES, describe);
  for (const locale of LOCALES) {
    const [language, region] = locale.split('-');
    write(folder + locale, region ? difference(all[locale], all[language]) : all[locale]);
  }
}
write('names', englishNames('long'));
for (const style of ['short', 'narrow'])
  write(`names-${style}`, difference(englishNames(style), englishNames('long')));

const available = availableTags(LOCALES);
const { systems, defaults } = numberingData(available.format);
write('common', {
  locales: LOCALES,
  available,
  defaultNumbering: defaults,
  currencyDigits: currencyDigits(),
});
write('numbering', { systems });
write('collation', collationData());
write('preferences', preferences(available.format));
write('aliases', { keywords: keywordAliases(), zones: zoneAliases() });
write('values', mapKeys(['calendar', 'collation', 'currency', 'timeZone', 'unit'], Intl.supportedValuesOf));
