import { segmentEnds } from 'native:intl';
import { chooseLocale, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { Options, tag } from './options.js';

const WORD_LIKE = /[\p{L}\p{Nd}\p{Nl}]|\p{Pc}{2}/u;

class Segments {
  #input;
  #granularity;
  /** Where each segment ends. */
  #ends;

  constructor(input, { granularity, locale }) {
    this.#input = input;
    this.#granularity = granularity;
    this.#ends = segmentEnds(input, granularity, locale);
  }

  containing(index) {
    const position = Math.trunc(index) || 0;
    if (position < 0 || position >= this.#input.length) return undefined;
    let [low, high] = [0, this.#ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#ends[middle] > position) high = middle;
      else low = middle + 1;
    }
    return this.#segment(low);
  }

  [Symbol.iterator]() {
    return this.#ends.keys().map((number) => this.#segment(number));
  }

  #segment(number) {
    const index = number === 0 ? 0 : this.#ends[number - 1];
    const end = this.#ends[number];
    const segment = { segment: this.#input.slice(index, end), index, input: this.#input };
    if (this.#granularity === 'word') segment.isWordLike = WORD_LIKE.test(segment.segment);
    return segment;
  }
}

export class Segmenter {
  #settings;

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.Segmenter', true);
    this.#settings = {
      locale: chooseLocale(requested, options, 'Segmenter').locale,
      granularity: options.choice('granularity', ['grapheme', 'word', 'sentence'], 'grapheme'),
    };
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, 'Segmenter');
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  segment(text) {
    return new Segments(`${text}`, this.#settings);
  }
}
tag(Segmenter.prototype, 'Intl.Segmenter');
