import { segmentEnds } from 'native:intl';
import { chooseLocale, isKnownLanguage, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { Options, tag } from './options.js';

class Segments {
  #input;
  #granularity;
  /** Where each segment ends, negated for one that is like a word. */
  #ends;

  constructor(input, granularity) {
    this.#input = input;
    this.#granularity = granularity;
    this.#ends = segmentEnds(input, granularity);
  }

  containing(index) {
    const position = Math.trunc(index) || 0;
    if (position < 0 || position >= this.#input.length) return undefined;
    let [low, high] = [0, this.#ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (Math.abs(this.#ends[middle]) > position) high = middle;
      else low = middle + 1;
    }
    return this.#segment(low);
  }

  [Symbol.iterator]() {
    return this.#ends.keys().map((number) => this.#segment(number));
  }

  #segment(number) {
    const index = number === 0 ? 0 : Math.abs(this.#ends[number - 1]);
    const end = this.#ends[number];
    const segment = { segment: this.#input.slice(index, Math.abs(end)), index, input: this.#input };
    if (this.#granularity === 'word') segment.isWordLike = end < 0;
    return segment;
  }
}

export class Segmenter {
  #settings;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.Segmenter', true);
    this.#settings = {
      locale: chooseLocale(requested, options, isKnownLanguage).locale,
      granularity: options.choice('granularity', ['grapheme', 'word', 'sentence'], 'grapheme'),
    };
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, isKnownLanguage);
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  segment(text) {
    return new Segments(`${text}`, this.#settings.granularity);
  }
}
tag(Segmenter.prototype, 'Intl.Segmenter');
