import { chooseLocale, getCanonicalLocales, localeData, supportedLocales } from './locales.js';
import { Options, tag } from './options.js';
import { joinParts } from './template.js';

export class ListFormat {
  #settings;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.ListFormat', true);
    this.#settings = {
      locale: chooseLocale(requested, options).locale,
      type: options.choice('type', ['conjunction', 'disjunction', 'unit'], 'conjunction'),
      style: options.choice('style', ['long', 'short', 'narrow'], 'long'),
    };
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options);
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  format(list) {
    return joinParts(this.#parts(list));
  }

  formatToParts(list) {
    return this.#parts(list);
  }

  #parts(list = []) {
    const { locale, type, style } = this.#settings;
    const [pair, start, middle, end] = localeData(locale).lists[type][style];
    const items = [...list];
    return items.flatMap((value, index) => {
      if (typeof value !== 'string')
        throw new TypeError(`Iterable yielded ${String(value)} which is not a string`);
      const isLast = index === items.length - 1;
      const separator = index === 1 ? (isLast ? pair : start) : isLast ? end : middle;
      const element = { type: 'element', value };
      return index > 0 && separator ? [{ type: 'literal', value: separator }, element] : element;
    });
  }
}
tag(ListFormat.prototype, 'Intl.ListFormat');
