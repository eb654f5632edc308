import { chooseLocale, localeData, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { Options, tag } from './options.js';
import { joinParts } from './template.js';

/** By language: a conjunction, the words before which it changes, and what it becomes. */
const CHANGES = {
  es: [
    [' y ', /^(i|hi(?![ae]))/i, ' e '],
    [' o ', /^(o|ho|8|11( |$))/i, ' u '],
  ],
  he: [[' ו', /^\P{Script=Hebrew}/u, ' ו-']],
};

function adapted(separator, next, locale) {
  const changes = CHANGES[locale.split('-')[0]];
  return changes?.find(([usual, words]) => usual === separator && words.test(next))?.[2] ?? separator;
}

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
    const items = [];
    for (const value of list) {
      if (typeof value !== 'string')
        throw new TypeError(`Iterable yielded ${String(value)} which is not a string`);
      items.push(value);
    }
    return items.flatMap((value, index) => {
      const isLast = index === items.length - 1;
      const separator = index === 1 ? (isLast ? pair : start) : isLast ? end : middle;
      const element = { type: 'element', value };
      return index > 0 && separator
        ? [{ type: 'literal', value: adapted(separator, value, locale) }, element]
        : element;
    });
  }
}
tag(ListFormat.prototype, 'Intl.ListFormat');
