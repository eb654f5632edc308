import { plainText, round, toDecimal } from './digits.js';
import { chooseLocale, getCanonicalLocales, supportedLocales } from './locales.js';
import { numberWriter } from './number-format.js';
import { Options, tag } from './options.js';
import { expand, joinParts } from './template.js';

export class RelativeTimeFormat {
  #settings;
  #numbers;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.RelativeTimeFormat');
    this.#settings = {
      locale: chooseLocale(requested, options).locale,
      style: options.choice('style', ['long', 'short', 'narrow'], 'long'),
      numeric: options.choice('numeric', ['always', 'auto'], 'always'),
      numberingSystem: 'latn',
    };
    this.#numbers = numberWriter(this.#settings.locale);
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options);
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  format(value, unit) {
    return joinParts(this.#parts(+value, `${unit}`));
  }

  formatToParts(value, unit) {
    return this.#parts(+value, `${unit}`);
  }

  #parts(value, name) {
    const { style, numeric } = this.#settings;
    const units = this.#numbers.data.relativeTime[style];
    const unit = name.replace(/s$/, '');
    if (!Number.isFinite(value))
      throw new RangeError('Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()');
    if (!Object.hasOwn(units, unit))
      throw new RangeError(`Invalid unit argument for Intl.RelativeTimeFormat.prototype.format() '${name}'`);
    if (numeric === 'auto' && units[unit][value]) return [{ type: 'literal', value: units[unit][value] }];

    const decimal = toDecimal(value);
    const template = this.#numbers.form(
      units[unit][decimal.negative ? 'past' : 'future'],
      plainText(round(decimal, this.#numbers.precision)),
    );
    return expand(template, () => this.#numbers.parts(Math.abs(value)).map((part) => ({ ...part, unit })));
  }
}
tag(RelativeTimeFormat.prototype, 'Intl.RelativeTimeFormat');
