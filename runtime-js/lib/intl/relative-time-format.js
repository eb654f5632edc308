import { plainText, round, toDecimal } from './digits.js';
import { chooseLocale, resolvedTag, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { readNumberingSystem } from './numbering.js';
import { numberWriter } from './number-format.js';
import { Options, tag } from './options.js';
import { expand, joinParts } from './template.js';

export class RelativeTimeFormat {
  #settings;
  #numbers;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.RelativeTimeFormat');
    const chosen = chooseLocale(requested, options);
    const numberingSystem = readNumberingSystem(options, chosen);
    this.#settings = {
      locale: resolvedTag(chosen, { nu: numberingSystem }),
      style: options.choice('style', ['long', 'short', 'narrow'], 'long'),
      numeric: options.choice('numeric', ['always', 'auto'], 'always'),
      numberingSystem,
    };
    this.#numbers = numberWriter(chosen.locale, { __proto__: null, numberingSystem });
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
