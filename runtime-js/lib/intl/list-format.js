import { listJoiner } from './lists.js';
import { chooseLocale, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { Options, tag } from './options.js';
import { finished, joinParts } from './parts.js';

export class ListFormat {
  #settings;
  #join;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.ListFormat', true);
    const { locale, dataLocale } = chooseLocale(requested, options, 'ListFormat');
    const type = options.choice('type', ['conjunction', 'disjunction', 'unit'], 'conjunction');
    const style = options.choice('style', ['long', 'short', 'narrow'], 'long');
    this.#settings = { locale, type, style };
    this.#join = listJoiner(dataLocale, type, style);
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, 'ListFormat');
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  format(list) {
    return joinParts(this.#parts(list));
  }

  formatToParts(list) {
    return finished(this.#parts(list).filter(({ value }) => value !== ''));
  }

  #parts(list = []) {
    const items = [];
    for (const value of list) {
      if (typeof value !== 'string')
        throw new TypeError(`Iterable yielded ${String(value)} which is not a string`);
      items.push([{ type: 'element', value }]);
    }
    return this.#join(items);
  }
}
tag(ListFormat.prototype, 'Intl.ListFormat');
