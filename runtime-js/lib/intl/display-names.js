import { dataNameOf } from './calendars.js';
import { resources } from './data.js';
import { chooseLocale, supportedLocales } from './locales.js';
import { defined, Options, tag } from './options.js';
import { fill } from './parts.js';
import { baseName, canonical, getCanonicalLocales, subtags } from './tags.js';

/** CLDR's keys, by the codes of `dateTimeField`. */
const FIELDS = {
  __proto__: null,
  era: 'era',
  year: 'year',
  quarter: 'quarter',
  month: 'month',
  weekOfYear: 'week',
  weekday: 'weekday',
  day: 'day',
  dayPeriod: 'dayperiod',
  hour: 'hour',
  minute: 'minute',
  second: 'second',
  timeZoneName: 'zone',
};

const matching = (pattern, normalize) => (code) => {
  if (!pattern.test(code)) throw new RangeError('invalid_argument');
  return normalize(code);
};

/** For each type, what checks a code and gives its usual spelling. */
const CODES = {
  language(code) {
    if (baseName(code) !== code) throw new RangeError('invalid_argument');
    try {
      return canonical(code);
    } catch {
      throw new RangeError('invalid_argument');
    }
  },
  region: matching(/^([a-z]{2}|\d{3})$/i, (code) => code.toUpperCase()),
  script: matching(/^[a-z]{4}$/i, (code) => code[0].toUpperCase() + code.slice(1).toLowerCase()),
  currency: matching(/^[a-z]{3}$/i, (code) => code.toUpperCase()),
  calendar: matching(/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i, dataNameOf),
  dateTimeField(code) {
    if (!(code in FIELDS)) throw new RangeError('invalid_argument');
    return code;
  },
};

/** A name from one of a locale's tables, or from its table of short names if the style prefers those. */
function nameIn({ dataLocale, style }, table, key) {
  const names = resources(table === 'Countries' ? 'regions' : 'languages', dataLocale);
  return (style === 'long' ? undefined : names.get(`${table}%short/${key}`)) ?? names.get(`${table}/${key}`);
}

function languageName(code, settings) {
  const { language, script, region, variants } = subtags(code);
  const dialect = settings.languageDisplay === 'dialect' ? [script, region].filter(Boolean) : [];
  const nameWith = (extra) => nameIn(settings, 'Languages', [language, ...extra].join('_'));
  const covered = nameWith(dialect) ? dialect : [];
  const details = [
    ['Scripts', script],
    ['Countries', region],
    ...variants.map((it) => ['Variants', it.toUpperCase()]),
  ];
  const orCode = (name, subtag) => name ?? (settings.fallback === 'code' ? subtag : undefined);
  const [name, ...qualifiers] = [
    orCode(nameWith(covered), language),
    ...details
      .filter(([, subtag]) => subtag && !covered.includes(subtag))
      .map(([table, subtag]) => orCode(nameIn(settings, table, subtag), subtag)),
  ];
  if (name === undefined || qualifiers.includes(undefined)) return undefined;
  if (qualifiers.length === 0) return name;
  const { pattern, separator } = resources('languages', settings.dataLocale).table('localeDisplayPattern');
  const [open, close] = pattern.includes('（') ? ['（', '）'] : ['(', ')'];
  const [innerOpen, innerClose] = open === '(' ? '[]' : '［］';
  const inner = qualifiers.reduce((all, next) => fill(separator, all, next));
  return fill(pattern, name, inner.replaceAll(open, innerOpen).replaceAll(close, innerClose));
}

const NAMES = {
  language: languageName,
  region: (code, settings) => nameIn(settings, 'Countries', code),
  script: (code, settings) => nameIn(settings, 'Scripts', code),
  calendar: (code, settings) => nameIn(settings, 'Types', `calendar/${code.toLowerCase()}`),
  currency(code, { dataLocale }) {
    const name = resources('currencies', dataLocale).get(`Currencies/${code}`)?.[1];
    return name === code ? undefined : name;
  },
  dateTimeField: (code, { dataLocale, style }) =>
    resources('words', dataLocale).get(`fields/${FIELDS[code]}${style === 'long' ? '' : `-${style}`}/dn`),
};

export class DisplayNames {
  #settings;

  constructor(locales, values) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.DisplayNames', true);
    const { locale, dataLocale } = chooseLocale(requested, options, 'DisplayNames');
    const style = options.choice('style', ['long', 'short', 'narrow'], 'long');
    const type = options.choice('type', Object.keys(CODES));
    if (type === undefined) throw new TypeError('invalid_argument');
    const fallback = options.choice('fallback', ['code', 'none'], 'code');
    const display = options.choice('languageDisplay', ['dialect', 'standard'], 'dialect');
    const languageDisplay = type === 'language' ? display : undefined;
    this.#settings = { locale, style, type, fallback, languageDisplay, dataLocale };
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, 'DisplayNames');
  }

  resolvedOptions() {
    return defined({ ...this.#settings, dataLocale: undefined });
  }

  of(value) {
    const { type, fallback } = this.#settings;
    const code = CODES[type](`${value}`);
    return NAMES[type](code, this.#settings) ?? (fallback === 'code' ? code : undefined);
  }
}
tag(DisplayNames.prototype, 'Intl.DisplayNames');
