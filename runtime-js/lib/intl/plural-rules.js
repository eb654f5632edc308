import { pluralCategories, pluralCategory, pluralRangeCategory } from 'native:intl';
import { plainText, readDigitOptions, round, toDecimal } from './digits.js';
import { chooseLocale, isKnownLanguage, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { Options, tag } from './options.js';

export class PluralRules {
  #locale;
  #type;
  #precision;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.PluralRules');
    this.#locale = chooseLocale(requested, options, isKnownLanguage, 'plural').locale;
    this.#type = options.choice('type', ['cardinal', 'ordinal'], 'cardinal');
    this.#precision = readDigitOptions(options, 0, 3, false);
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, isKnownLanguage);
  }

  resolvedOptions() {
    const { limits, rounding } = this.#precision;
    const categories = pluralCategories(this.#locale, this.#type === 'ordinal');
    return { locale: this.#locale, type: this.#type, ...limits, pluralCategories: categories, ...rounding };
  }

  select(value) {
    const isOrdinal = this.#type === 'ordinal';
    const decimal = toDecimal(+value);
    return decimal.special
      ? 'other'
      : pluralCategory(this.#locale, isOrdinal, plainText(round(decimal, this.#precision)));
  }

  selectRange(start, end) {
    const categories = Object.entries({ startRange: start, endRange: end }).map(([name, value]) => {
      if (value === undefined) throw new TypeError(`Invalid ${name} : undefined`);
      if (Number.isNaN(+value)) throw new RangeError(`Invalid ${name} : NaN`);
      return this.select(value);
    });
    return pluralRangeCategory(this.#locale, ...categories);
  }
}
tag(PluralRules.prototype, 'Intl.PluralRules');
