import { resources } from './data.js';
import { plainText, round, toDecimal } from './digits.js';
import { chooseLocale, resolvedTag, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { chooseNumberingSystem } from './numbering.js';
import { numberWriterIn } from './number-format.js';
import { Options, tag } from './options.js';
import { fillParts, finished, joinParts, literal } from './parts.js';

const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'];

export class RelativeTimeFormat {
  #settings;
  #numbers;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.RelativeTimeFormat');
    const chosen = chooseLocale(requested, options, 'RelativeTimeFormat');
    const numberingSystem = chooseNumberingSystem(options.identifier('numberingSystem'), chosen);
    this.#settings = {
      locale: resolvedTag(chosen, { nu: numberingSystem }),
      style: options.choice('style', ['long', 'short', 'narrow'], 'long'),
      numeric: options.choice('numeric', ['always', 'auto'], 'always'),
      numberingSystem,
    };
    this.#numbers = numberWriterIn(chosen, { numberingSystem });
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, 'RelativeTimeFormat');
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  format(value, unit) {
    return joinParts(this.#parts(+value, `${unit}`));
  }

  formatToParts(value, unit) {
    return finished(this.#parts(+value, `${unit}`));
  }

  #parts(value, name) {
    const { style, numeric } = this.#settings;
    const unit = name.replace(/s$/, '');
    if (!Number.isFinite(value))
      throw new RangeError('Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()');
    if (!UNITS.includes(unit))
      throw new RangeError(`Invalid unit argument for Intl.RelativeTimeFormat.prototype.format() '${name}'`);
    const numbers = this.#numbers;
    const words = resources('words', numbers.locale);
    const path = `fields/${unit}${style === 'long' ? '' : `-${style}`}`;
    if (numeric === 'auto') {
      // As in ICU, a value within a two-hundredth of a whole one has its word.
      const steps = (Math.sign(value) * Math.round(Math.abs(value) * 100)) / 100;
      const word = Math.abs(steps) <= 2 && words.get(`${path}/relative/${steps}`);
      if (word) return literal(word);
    }
    const { negative, ...size } = toDecimal(value);
    const forms = `${path}/relativeTime/${negative ? 'past' : 'future'}`;
    const category = numbers.plurals.select(plainText(round(size, numbers.precision)));
    const parts = numbers.parts(size).map((part) => ({ ...part, unit }));
    return fillParts(words.get(`${forms}/${category}`) ?? words.get(`${forms}/other`), [parts]);
  }
}
tag(RelativeTimeFormat.prototype, 'Intl.RelativeTimeFormat');
