import { load } from 'native:loader';
import { CALENDARS, dataNameOf } from './calendars.js';
import { LETTER_OF_CYCLE, patternsOf, STYLES, withHourLetter } from './date-patterns.js';
import { DateWriter, toTime } from './date-writer.js';
import { memoized } from './data.js';
import { calendarsOf, hourCycleOf } from './locale-info.js';
import { chooseLocale, resolvedTag, supportedLocales } from './locales.js';
import { chooseNumberingSystem, numberElement } from './numbering.js';
import { anonymous, callable, defined, Options, tag, unwrapped } from './options.js';
import { finished, from, joinParts } from './parts.js';
import { hasLetter, skeletonOf } from './skeletons.js';
import { getCanonicalLocales, keywordValue, subtags } from './tags.js';
import { zoneFor } from './zones.js';

const HOUR_CYCLES = Object.keys(LETTER_OF_CYCLE);
const numeric = (letter) => ({ '2-digit': letter.repeat(2), numeric: letter });
const named = (letter, short = 1) => ({
  narrow: letter.repeat(5),
  long: letter.repeat(4),
  short: letter.repeat(short),
});

/** In the order in which they are read, the options for fields, with the skeleton of each value. */
const COMPONENTS = {
  weekday: named('E', 3),
  era: named('G', 3),
  year: numeric('y'),
  month: { ...numeric('M'), ...named('M', 3) },
  day: numeric('d'),
  dayPeriod: named('B'),
  hour: numeric('j'),
  minute: numeric('m'),
  second: numeric('s'),
  fractionalSecondDigits: { 1: 'S', 2: 'SS', 3: 'SSS' },
  timeZoneName: {
    short: 'z',
    long: 'zzzz',
    shortOffset: 'O',
    longOffset: 'OOOO',
    shortGeneric: 'v',
    longGeneric: 'vvvv',
  },
};
const CHOICES = Object.entries(COMPONENTS).map(([name, values]) => [name, Object.keys(values)]);
const OF_KIND = { date: /[EyMd]/, time: /[BjmsS]/ };
const DEFAULTS = { date: 'yMd', time: 'jms' };
const TIME_SKELETONS = { full: 'jmmsszzzz', long: 'jmmssz', medium: 'jmmss', short: 'jmm' };

/** The skeleton that the options ask for, with `j` for the hour, and the name of the `first` of them. */
function readComponents(options) {
  let [skeleton, first] = [''];
  for (const [name, choices] of CHOICES) {
    const value =
      name === 'fractionalSecondDigits' ? options.integer(name, 1, 3) : options.choice(name, choices);
    if (value === undefined) continue;
    skeleton += COMPONENTS[name][value];
    first ??= name;
  }
  return { skeleton, first };
}

/** The letters that may stand in a pattern for one of a skeleton. */
const ALTERNATIVES = { E: 'Ec', M: 'ML', B: 'Bb', j: 'HhkK', z: 'zOv' };

/**
 * The options for the fields that a pattern has, which may not be those that were asked for.
 * As V8 does, this finds them in quoted words too.
 */
function componentsOf(pattern) {
  const shown = Object.entries(COMPONENTS).map(([name, values]) => {
    const longestFirst = Object.entries(values).sort(([, a], [, b]) => b.length - a.length);
    const [usual] = longestFirst[0][1];
    const letter = [...(ALTERNATIVES[usual] ?? usual)].find((other) => pattern.includes(other));
    const isShown = ([, skeleton]) =>
      pattern.includes(name === 'timeZoneName' ? skeleton : letter.repeat(skeleton.length));
    const value = letter && longestFirst.find(isShown)?.[0];
    return [name, value && name === 'fractionalSecondDigits' ? Number(value) : value];
  });
  return Object.fromEntries(shown);
}

const customsOf = memoized((locale) => ({
  calendar: calendarsOf(locale)[0],
  hourCycle: hourCycleOf(locale),
}));

function chooseHourCycle(locale, hour12, asked) {
  const usual = customsOf(locale).hourCycle;
  if (hour12 === undefined) return asked ?? usual;
  if (hour12 === usual < 'h2') return usual;
  if (!hour12) return 'h23';
  return subtags(locale).region === 'JP' ? 'h11' : 'h12';
}

/** The `pattern` for a skeleton or for styles, and the `numbering` of its fields. */
const choosePattern = memoized((_, request) => {
  const { locale, calendar, numberingSystem, skeleton, dateStyle, timeStyle, hourCycle, isCycleOfTag } =
    request;
  const patterns = patternsOf(locale, dataNameOf(calendar));
  const hourLetter = LETTER_OF_CYCLE[hourCycle];
  const decimal = skeleton.includes('S')
    ? numberElement(locale, numberingSystem, 'symbols/decimal')
    : undefined;
  const closest = (wanted, keepsHourWidth) =>
    patterns.best(wanted.replaceAll('j', hourLetter), { decimal, keepsHourWidth });
  const best = (wanted, keepsHourWidth = true) => withHourLetter(closest(wanted, keepsHourWidth), hourLetter);
  // In V8, an hour that was not asked for counts from 0 or from 1 as the locale's pattern does.
  if (skeleton)
    return { pattern: request.asksForHour || isCycleOfTag ? best(skeleton) : closest(skeleton, true) };
  const date = dateStyle && patterns.styled('date', dateStyle);
  if (!timeStyle) return date;
  const time = isCycleOfTag
    ? best(TIME_SKELETONS[timeStyle], false)
    : patterns.styled('time', timeStyle).pattern;
  const pattern = date ? patterns.joined(date.pattern, time, dateStyle) : time;
  if (hasLetter(pattern, hourLetter)) return { pattern, numbering: date?.numbering };
  return {
    pattern: best(
      skeletonOf(pattern)
        .replace(/[aB]/g, '')
        .replace(/[hHkK]/g, 'j'),
    ),
  };
});

/**
 * The writer for the arguments of `Intl.DateTimeFormat`. Unless a field of one of the `required`
 * kinds ('date', 'time') is asked for, those of the `defaults` kinds are added.
 */
export function dateWriter(locales, values, required, defaults) {
  const requested = getCanonicalLocales(locales);
  const options = new Options(values, 'Intl.DateTimeFormat');
  const chosen = chooseLocale(requested, options, 'DateTimeFormat');
  const { keywords, dataLocale } = chosen;
  const calendar =
    [options.identifier('calendar'), keywords.ca]
      .map((name) => name && keywordValue('ca', name))
      .find((name) => name in CALENDARS) ?? customsOf(chosen.locale).calendar;
  const numberingSystem = chooseNumberingSystem(options.identifier('numberingSystem'), chosen);
  const hour12 = options.boolean('hour12');
  const cycleOfTag = HOUR_CYCLES.find((name) => name === keywords.hc);
  const hourCycle = chooseHourCycle(
    chosen.locale,
    hour12,
    options.choice('hourCycle', HOUR_CYCLES, cycleOfTag),
  );
  const zone = zoneFor(options.string('timeZone'));
  let { skeleton, first } = readComponents(options);
  const asksForHour = skeleton.includes('j');
  options.choice('formatMatcher', ['basic', 'best fit']);
  const [dateStyle, timeStyle] = [options.choice('dateStyle', STYLES), options.choice('timeStyle', STYLES)];

  if (dateStyle || timeStyle) {
    if (first) throw new TypeError('Invalid option : option');
    if (timeStyle && !required.includes('time')) throw new TypeError('Invalid option : timeStyle');
    if (dateStyle && !required.includes('date')) throw new TypeError('Invalid option : dateStyle');
  } else if (!required.some((kind) => OF_KIND[kind].test(skeleton))) {
    skeleton += defaults.map((kind) => DEFAULTS[kind]).join('');
  }
  const hc = hour12 === undefined ? hourCycle : undefined;
  const settings = {
    locale: resolvedTag(chosen, { ca: calendar, hc, nu: numberingSystem }),
    calendar,
    numberingSystem,
    timeZone: zone.name,
    hourCycle: timeStyle || skeleton.includes('j') ? hourCycle : undefined,
    dateStyle,
    timeStyle,
  };
  const isCycleOfTag = cycleOfTag === hourCycle;
  const request = {
    locale: dataLocale,
    calendar,
    numberingSystem,
    skeleton,
    dateStyle,
    timeStyle,
    hourCycle,
    isCycleOfTag,
    asksForHour,
  };
  const { pattern, numbering } = choosePattern(Object.values(request).join(), request);
  return new DateWriter(settings, { locale: dataLocale, zone, pattern, numbering });
}

export const DateTimeFormat = callable(
  class DateTimeFormat {
    #writer;
    #format;
    #ranges;

    constructor(locales, options) {
      this.#writer = dateWriter(locales, options, ['date', 'time'], ['date']);
      this.#format = anonymous((date) => this.#writer.text(toTime(date)));
    }

    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocales(locales, options, 'DateTimeFormat');
    }

    resolvedOptions() {
      const { settings, pattern } = unwrapped(this, #writer in this).#writer;
      const { dateStyle, timeStyle, ...general } = settings;
      const hour12 = general.hourCycle && general.hourCycle < 'h2';
      const shown = dateStyle || timeStyle ? { dateStyle, timeStyle } : componentsOf(pattern);
      return defined({ ...general, hour12, ...shown });
    }

    get format() {
      return unwrapped(this, #writer in this).#format;
    }

    formatToParts(date) {
      const writer = this.#writer;
      return writer.parts(writer.moment(toTime(date)));
    }

    formatRange(start, end) {
      return this.#range(start, end, joinParts, (writer, time) => writer.text(time));
    }

    formatRangeToParts(start, end) {
      return this.#range(start, end, finished, (writer, time) =>
        from('shared', writer.parts(writer.moment(time))),
      );
    }

    /** What `ofRange` makes of a range's parts, or `ofOne` of a time that reads the same as the other. */
    #range(start, end, ofRange, ofOne) {
      if (start === undefined || end === undefined) throw new TypeError('Invalid time value');
      const times = [+start, +end].map(toTime);
      this.#ranges ??= new (load('intl/date-range.js').RangeWriter)(this.#writer);
      const parts = this.#ranges.parts(...times);
      return parts ? ofRange(parts) : ofOne(this.#writer, times[0]);
    }
  },
  { initializesReceiver: true },
);
tag(DateTimeFormat.prototype, 'Intl.DateTimeFormat');
