// The names are in English only.

import { data, entryOf } from './data.js';
import { chooseLocale, supportedLocales } from './locales.js';
import { baseName, canonical, getCanonicalLocales } from './tags.js';
import { defined, Options, tag } from './options.js';

const isEnglish = (locale) => /^en\b/.test(locale);
const matching = (pattern, normalize) => (code) => {
  if (!pattern.test(code)) throw new RangeError('invalid_argument');
  return normalize(code);
};

/** For each type, what checks a code and gives its usual spelling. */
const CODES = {
  language(code) {
    if (baseName(code) !== code) throw new RangeError('invalid_argument');
    return canonical(code);
  },
  region: matching(/^([a-z]{2}|\d{3})$/i, (code) => code.toUpperCase()),
  script: matching(/^[a-z]{4}$/i, (code) => code[0].toUpperCase() + code.slice(1).toLowerCase()),
  currency: matching(/^[a-z]{3}$/i, (code) => code.toUpperCase()),
  calendar: matching(/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i, (code) => code.toLowerCase()),
  dateTimeField(code) {
    if (!entryOf(data('names').dateTimeField, code)) throw new RangeError('invalid_argument');
    return code;
  },
};

function languageName(code, languageDisplay, nameOf) {
  const [language, ...qualifiers] = code.split('-');
  const name = nameOf('language', language);
  const details = qualifiers.map((subtag) => nameOf('script', subtag) ?? nameOf('region', subtag) ?? subtag);
  const dialect = languageDisplay === 'dialect' ? nameOf('language', code) : undefined;
  return dialect ?? (name && details.length > 0 ? `${name} (${details.join(', ')})` : name);
}

export class DisplayNames {
  #settings;

  constructor(locales, values) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.DisplayNames', true);
    const { locale } = chooseLocale(requested, options, isEnglish);
    const style = options.choice('style', ['long', 'short', 'narrow'], 'long');
    const type = options.choice('type', Object.keys(CODES));
    if (type === undefined) throw new TypeError('invalid_argument');
    const fallback = options.choice('fallback', ['code', 'none'], 'code');
    const languageDisplay = options.choice('languageDisplay', ['dialect', 'standard'], 'dialect');
    this.#settings = defined({
      locale,
      style,
      type,
      fallback,
      languageDisplay: type === 'language' ? languageDisplay : undefined,
    });
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, isEnglish);
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  of(value) {
    const { style, type, fallback, languageDisplay } = this.#settings;
    const names = data(style === 'long' ? 'names' : `names-${style}`);
    const nameOf = (kind, key) => entryOf(names[kind], key);
    const code = CODES[type](`${value}`);
    const name = type === 'language' ? languageName(code, languageDisplay, nameOf) : nameOf(type, code);
    return name ?? (fallback === 'code' ? code : undefined);
  }
}
tag(DisplayNames.prototype, 'Intl.DisplayNames');
