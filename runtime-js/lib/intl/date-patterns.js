// Finds a locale's pattern for a skeleton: the closest that it has, adjusted, and with the missing fields appended.

import { memoized, resources } from './data.js';
import { CYCLE_OF_LETTER } from './locale-info.js';
import { fill } from './parts.js';
import { FIELD_OF, FIELDS, fieldsOf, isNumeric, mapFields, skeletonOf } from './skeletons.js';

export const STYLES = ['full', 'long', 'medium', 'short'];
export const LETTER_OF_CYCLE = Object.fromEntries(
  Object.entries(CYCLE_OF_LETTER).map((pair) => pair.reverse()),
);

const DATE_FIELDS = FIELDS.slice(0, FIELDS.indexOf('dayPeriod'));
const MISSING_FIELD = 0x1000;

/** CLDR's keys for how to append a field, and for its name. */
const APPENDED = {
  era: ['Era', 'era'],
  year: ['Year', 'year'],
  month: ['Month', 'month'],
  weekday: ['Day-Of-Week', 'weekday'],
  day: ['Day', 'day'],
  dayPeriod: ['', 'dayperiod'],
  hour: ['Hour', 'hour'],
  minute: ['Minute', 'minute'],
  second: ['Second', 'second'],
  fraction: ['', ''],
  zone: ['Timezone', 'zone'],
};

const keyOf = (fields, property) => FIELDS.map((name) => fields[name]?.[property]).join('');

class Patterns {
  #locale;
  #dates;
  #calendar;
  /** Each skeleton of the locale with its pattern, and the same by the skeleton's text, once they are needed. */
  #formats;
  #candidates;

  constructor(locale, calendar) {
    this.#locale = locale;
    this.#dates = resources('dates', locale);
    this.#calendar = calendar;
    this.#formats = this.#dates.table(`${calendar}/availableFormats`);
  }

  /** The `pattern` of a style, and the `numbering` that some of its fields have. */
  styled(kind, style) {
    const index = STYLES.indexOf(style) + (kind === 'date' ? STYLES.length : 0);
    const [pattern, numbering] = [this.#dates.get(`${this.#calendar}/DateTimePatterns`)[index]].flat();
    return { pattern, numbering };
  }

  /** A date and a time in one pattern, by the style of the date. */
  joined(date, time, style) {
    const index = STYLES.indexOf(style);
    const glue = [this.#calendar, 'gregorian']
      .map((name) => this.#dates.get(`${name}/DateTimePatterns%atTime`))
      .find(Boolean);
    return fill(
      glue?.[index] ?? this.#dates.get(`${this.#calendar}/DateTimePatterns`)[9 + index],
      time,
      date,
    );
  }

  /** With `keepsHourWidth`, the hour is as wide as the skeleton's, and otherwise as the locale's. */
  best(skeleton, { decimal, keepsHourWidth = false }) {
    const wanted = fieldsOf(skeleton);
    const request = { wanted, decimal, keepsHourWidth };
    // Most requests are for a skeleton that the locale has, which saves comparing them all.
    const listed = skeletonOf(skeleton).replace(/(?<!E)EEE(?!E)/, 'E');
    if (listed in this.#formats)
      return adjusted({ pattern: this.#formats[listed], fields: fieldsOf(listed), isListed: true }, request);
    const names = FIELDS.filter((name) => wanted[name]);
    const whole = this.#closest(wanted, names);
    if (whole.missing.length === 0) return adjusted(whole.candidate, request);
    const [date, time] = [true, false].map((isDate) =>
      this.#appending(
        request,
        names.filter((name) => DATE_FIELDS.includes(name) === isDate),
      ),
    );
    if (!date || !time) return date || time;
    const style = { 4: wanted.weekday ? 'full' : 'long', 3: 'medium' }[wanted.month?.length] ?? 'short';
    return this.joined(date, time, style);
  }

  /** As in ICU, fields are appended once, and any that are still missing are left out. */
  #appending(request, names) {
    if (names.length === 0) return '';
    let { candidate, missing } = this.#closest(request.wanted, names);
    let pattern = adjusted(candidate, request);
    if (candidate.fields.second && missing.includes('fraction')) {
      const fraction = request.decimal + request.wanted.fraction.source;
      pattern = mapFields(pattern, ({ letter, source }) => (letter === 's' ? source + fraction : source));
      missing = missing.filter((name) => name !== 'fraction');
    }
    if (missing.length === 0) return pattern;
    const next = this.#closest(request.wanted, missing);
    const [key, field] = APPENDED[missing.findLast((name) => !next.missing.includes(name))];
    const glue = this.#dates.get(`${this.#calendar}/appendItems/${key}`) ?? '{0} ├{2}: {1}┤';
    const name = resources('words', this.#locale).get(`fields/${field}/dn`) ?? 'F14';
    return fill(glue, pattern, adjusted(next.candidate, request), `'${name}'`);
  }

  /** The candidate that is most like these fields of `wanted` and has no others, and the fields that it lacks. */
  #closest(wanted, names) {
    this.#candidates ??= this.#listCandidates();
    const mask = maskOf(names);
    let best = { distance: Infinity };
    for (const candidate of this.#candidates) {
      if (candidate.mask & ~mask) continue;
      let distance = 0;
      for (const name of names) {
        const offered = candidate.fields[name];
        distance += offered ? Math.abs(offered.rank - wanted[name].rank) : MISSING_FIELD;
      }
      // Of two that are as close, the one with the larger fields wins.
      if (distance < best.distance || (distance === best.distance && candidate.mask < best.candidate.mask))
        best = { distance, candidate };
    }
    return { candidate: best.candidate, missing: names.filter((name) => !best.candidate.fields[name]) };
  }

  /** Each field alone, the patterns of the styles, and the listed skeletons. The order settles ties, so it is ICU's. */
  #listCandidates() {
    const candidates = new Map();
    const bases = new Set();
    const add = (pattern, skeleton) => {
      const fields = fieldsOf(skeleton ?? pattern);
      const [key, base, isListed] = [keyOf(fields, 'source'), keyOf(fields, 'base'), skeleton !== undefined];
      if (isListed ? candidates.get(key)?.isListed : bases.has(base)) return;
      bases.add(base);
      const mask = maskOf(FIELDS.filter((name) => fields[name]));
      candidates.set(key, { pattern, fields, isListed, mask, initial: base.charCodeAt(0) });
    };
    for (const letter of 'GyMEdaHmsSv') add(letter);
    for (const style of STYLES) for (const kind of ['date', 'time']) add(this.styled(kind, style).pattern);
    const listed = this.#dates.layers(`${this.#calendar}/availableFormats`).flatMap(Object.keys);
    for (const skeleton of new Set(listed)) add(this.#formats[skeleton], skeleton);
    return [...candidates.values()].sort((a, b) => a.initial - b.initial);
  }
}

const maskOf = (names) => names.reduce((mask, name) => mask | (1 << FIELDS.indexOf(name)), 0);

/** A candidate's pattern with the widths that were asked for, except where the locale chose others on purpose. */
function adjusted({ pattern, fields, isListed }, { wanted, keepsHourWidth }) {
  return mapFields(pattern, ({ letter, length, source }) => {
    const name = FIELD_OF[letter];
    const asked = wanted[name];
    if (asked === undefined) return source;
    const width = asked.letter === 'E' ? Math.max(asked.length, 3) : asked.length;
    const isChosen =
      isListed &&
      !'ce'.includes(asked.letter) &&
      (fields[name]?.length === width ||
        [fields[name], asked].some((field) => isNumeric(source) !== field?.rank > 0));
    const isFixed = name === 'minute' || name === 'second' || (name === 'hour' && !keepsHourWidth);
    const keepsLetter = ['hour', 'month', 'weekday', 'year'].includes(name) && asked.letter !== 'Y';
    return (keepsLetter ? letter : asked.letter).repeat(isFixed || isChosen ? length : width);
  });
}

const patternsByKey = memoized((_, locale, calendar) => new Patterns(locale, calendar));

/** `calendar` is CLDR's name for it. */
export const patternsOf = (locale, calendar) => patternsByKey(`${locale} ${calendar}`, locale, calendar);

export const withHourLetter = (pattern, hourLetter) =>
  mapFields(pattern, ({ letter, length, source }) =>
    FIELD_OF[letter] === 'hour' ? hourLetter.repeat(length) : source,
  );
