// Two moments as a range, which says once what both would say.

import { resources } from './data.js';
import { LETTER_OF_CYCLE, patternsOf, withHourLetter } from './date-patterns.js';
import { IntervalPatterns, reaches } from './interval-patterns.js';
import { numberSymbols } from './numbering.js';
import { fill, fillParts } from './parts.js';
import { skeletonOf, tokensOf } from './skeletons.js';

const DATE_FIELDS = 'dMyG';

/** By its letter, and from the largest, the value of each field. */
const VALUES = {
  G: ({ date }) => date.era,
  y: ({ date }) => date.year,
  M: ({ date }) => date.monthName,
  d: ({ date }) => date.day,
  a: ({ hour }) => hour < 12,
  h: ({ hour }) => hour,
  m: ({ minute }) => minute,
  s: ({ second }) => second,
  S: ({ millisecond }) => millisecond,
};

/** CLDR's skeletons for ranges have one letter where these have a few. */
const withoutPadding = (skeleton) =>
  skeleton.replace(/([dmzv])\1+|(?<!M)MM(?!M)|(?<!E)EEE(?!E)/g, (field) => field[0]);

/** A pattern for a range in its two halves. The second starts where a field comes again. */
function halves(pattern) {
  const tokens = tokensOf(pattern);
  const isRepeated = ({ letter }, index) =>
    letter && tokens.findIndex((other) => other.letter === letter) < index;
  const middle = tokens.findIndex(isRepeated);
  const text = (some) => some.map(({ source }) => source).join('');
  return middle < 0 ? [pattern, ''] : [text(tokens.slice(0, middle)), text(tokens.slice(middle))];
}

/** Each end spans the fields that are shown twice. It is undefined if none is. */
function withSources(parts) {
  const pairs = parts.flatMap(({ type }, index) => {
    const again =
      type === 'literal' ? -1 : parts.findIndex((other, later) => later > index && other.type === type);
    return again < 0 ? [] : [[index, again]];
  });
  if (pairs.length === 0) return undefined;
  const spans = (end, index) =>
    pairs.some((pair) => pair[end] <= index) && pairs.some((pair) => pair[end] >= index);
  return parts.map((part, index) => ({
    ...part,
    source: spans(0, index) ? 'startRange' : spans(1, index) ? 'endRange' : 'shared',
  }));
}

export class RangeWriter {
  #writer;
  #intervals;
  #glue;
  /** The locale's patterns for the whole skeleton, for its date, and for its time. */
  #whole;
  #date;
  #time;
  /** By the largest field that differs: a pattern for the range, or else one for each end. */
  #ranges = {};
  #ends = {};

  constructor(writer) {
    const { locale, calendar, numberingSystem } = writer.style;
    const { decimal } = numberSymbols(locale, numberingSystem);
    const hourLetter = LETTER_OF_CYCLE[writer.settings.hourCycle] ?? 'H';
    const best = (skeleton) =>
      withHourLetter(patternsOf(locale, calendar).best(skeleton, { decimal }), hourLetter);
    this.#writer = writer;
    this.#intervals = new IntervalPatterns(locale, calendar);
    this.#glue = resources('dates', locale).get('gregorian/DateTimePatterns')[8];

    const skeleton = skeletonOf(writer.pattern);
    const date = skeleton.replace(/[aBhHkKmsSzvO]/g, '');
    const time =
      skeleton.replace(/[^BhHkKmsSzv]/g, '').replace(/([hHkK])+/, '$1') || skeleton.replace(/[^a]/g, '');
    this.#whole = best(skeleton);
    const [plainDate, plainTime] = [date, time].map(withoutPadding);
    if (date && time) [this.#date, this.#time] = [best(plainDate), best(plainTime)];
    const ranges = time ? this.#intervals.ofTime(plainTime) : this.#intervals.ofDate(plainDate);
    if (time && !date) {
      for (const field of DATE_FIELDS) this.#ends[field] = best(`${field === 'G' ? 'G' : ''}yMd${time}`);
    } else if (time && ranges) {
      let longer = skeleton;
      for (const field of [...DATE_FIELDS].filter((letter) => !date.includes(letter))) {
        longer = field + longer;
        this.#ends[field] = best(longer);
      }
    }
    for (const [field, pattern] of Object.entries(ranges ?? {}))
      this.#ranges[field] = pattern && date && time ? fill(this.#glue, pattern, best(date)) : pattern;
  }

  /** It is undefined if the two moments read the same. */
  parts(startTime, endTime) {
    const writer = this.#writer;
    const moments = [writer.moment(startTime), writer.moment(endTime)];
    const field = Object.keys(VALUES).find(
      (letter) => VALUES[letter](moments[0]) !== VALUES[letter](moments[1]),
    );
    if (field === undefined) return undefined;
    if (this.#ranges[field])
      return withSources(
        halves(this.#ranges[field]).flatMap((half, end) => writer.parts(moments[end], half)),
      );
    if (!this.#ends[field] && !reaches(this.#whole, field)) return undefined;

    const both = (pattern) =>
      fillParts(
        this.#intervals.fallback,
        moments.map((moment) => writer.parts(moment, pattern)),
      );
    if (DATE_FIELDS.includes(field) || !this.#date)
      return withSources(both(this.#ends[field] ?? this.#whole));
    return withSources(fillParts(this.#glue, [both(this.#time), writer.parts(moments[0], this.#date)]));
  }
}
