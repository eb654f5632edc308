import { plainText, readDigitOptions, round, toDecimal } from './digits.js';
import { chooseLocale, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { Options, tag } from './options.js';
import { pluralsOf, rangeCategory } from './plurals.js';

export class PluralRules {
  #locale;
  #type;
  #precision;
  #plurals;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.PluralRules');
    this.#locale = chooseLocale(requested, options, 'PluralRules').locale;
    this.#type = options.choice('type', ['cardinal', 'ordinal'], 'cardinal');
    this.#precision = readDigitOptions(options, 0, 3, false);
    this.#plurals = pluralsOf(this.#locale, this.#type);
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, 'PluralRules');
  }

  resolvedOptions() {
    const { limits, rounding } = this.#precision;
    const categories = [...this.#plurals.categories];
    return { locale: this.#locale, type: this.#type, ...limits, pluralCategories: categories, ...rounding };
  }

  select(value) {
    return this.#select(+value);
  }

  selectRange(start, end) {
    const ends = Object.entries({ startRange: start, endRange: end });
    for (const [name, value] of ends)
      if (value === undefined) throw new TypeError(`Invalid ${name} : undefined`);
    const numbers = [+start, +end];
    const invalid = ends.find((_, index) => Number.isNaN(numbers[index]));
    if (invalid) throw new RangeError(`Invalid ${invalid[0]} : ${invalid[1]}`);
    const categories = numbers.map((number) => this.#select(number));
    return rangeCategory(this.#locale, ...categories);
  }

  #select(number) {
    if (!Number.isFinite(number)) return 'other';
    return this.#plurals.select(plainText(round(toDecimal(number), this.#precision)));
  }
}
tag(PluralRules.prototype, 'Intl.PluralRules');
