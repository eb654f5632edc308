import { zoneId } from 'native:intl';
import { notImplemented } from '../internal/errors.js';
import { DateWriter } from './date-writer.js';
import { data, entryOf } from './data.js';
import { chooseLocale, localeData, resolvedTag, supportedLocales } from './locales.js';
import { getCanonicalLocales, keywordValue } from './tags.js';
import { readNumberingSystem } from './numbering.js';
import { callable, defined, Options, tag } from './options.js';

const NUMERIC = ['2-digit', 'numeric'];
const NAMED = ['narrow', 'short', 'long'];
const STYLES = ['full', 'long', 'medium', 'short'];
const HOUR_CYCLES = ['h11', 'h12', 'h23', 'h24'];
const ZONE_NAMES = ['short', 'long', 'shortOffset', 'longOffset', 'shortGeneric', 'longGeneric'];
const FIELDS_OF = {
  date: ['weekday', 'year', 'month', 'day'],
  time: ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits'],
};
const DEFAULTS = {
  date: { year: 'numeric', month: 'numeric', day: 'numeric' },
  time: { hour: 'numeric', minute: 'numeric', second: 'numeric' },
};

/** The usual name of a zone that goes by several. */
const resolvedZoneName = (name) => entryOf(data('aliases').zones, name.toLowerCase());

/** Undefined if `TZ` gives only an offset. */
function localZoneName() {
  const id = zoneId();
  if (id === undefined) return ['', ':'].includes(process.env.TZ) ? 'Etc/Unknown' : undefined;
  return id === 'UTC' ? id : (resolvedZoneName(id) ?? id);
}

/** The zone's name, and the zone as a DateWriter takes it. */
function readZone(options) {
  const name = options.string('timeZone');
  if (name === undefined) return [localZoneName(), undefined];
  const [, sign, hours, minutes = '00'] = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(name) ?? [];
  if (sign) {
    const offset = (sign === '-' ? -60 : 60) * (hours * 60 + Number(minutes));
    return [`${offset < 0 ? '-' : '+'}${hours}:${minutes}`, offset];
  }
  const id = resolvedZoneName(name) ?? zoneId(name);
  // The database has a placeholder for machines that are not set up yet.
  if (id === undefined || id === 'Factory') throw new RangeError(`Invalid time zone specified: ${name}`);
  return [id, id];
}

function readCalendar(options, keywords) {
  const asked = [options.identifier('calendar'), keywords.ca]
    .filter(Boolean)
    .map((name) => keywordValue('ca', name));
  const calendar = asked.find((name) => data('values').calendar.includes(name)) ?? 'gregory';
  if (calendar !== 'gregory' && calendar !== 'iso8601') throw notImplemented(`The ${calendar} calendar`);
  return calendar;
}

function readFields(options) {
  return defined({
    weekday: options.choice('weekday', NAMED),
    era: options.choice('era', NAMED),
    year: options.choice('year', NUMERIC),
    month: options.choice('month', [...NUMERIC, ...NAMED]),
    day: options.choice('day', NUMERIC),
    dayPeriod: options.choice('dayPeriod', NAMED),
    hour: options.choice('hour', NUMERIC),
    minute: options.choice('minute', NUMERIC),
    second: options.choice('second', NUMERIC),
    fractionalSecondDigits: options.integer('fractionalSecondDigits', 1, 3),
    timeZoneName: options.choice('timeZoneName', ZONE_NAMES),
  });
}

/**
 * The writer for the arguments of `Intl.DateTimeFormat`. Unless a field of one of the `required`
 * kinds ('date', 'time') is asked for, those of the `defaults` kinds are added.
 */
export function dateWriter(locales, values, required, defaults) {
  const requested = getCanonicalLocales(locales);
  const options = new Options(values, 'Intl.DateTimeFormat');
  const chosen = chooseLocale(requested, options);
  const { keywords } = chosen;
  const calendar = readCalendar(options, keywords);
  const numberingSystem = readNumberingSystem(options, chosen);
  const hour12 = options.boolean('hour12');
  const cycle = options.choice(
    'hourCycle',
    HOUR_CYCLES,
    HOUR_CYCLES.find((name) => name === keywords.hc) ?? localeData(chosen.locale).hourCycle,
  );
  const [timeZone, zone] = readZone(options);
  const fields = readFields(options);
  options.choice('formatMatcher', ['basic', 'best fit']);
  const styles = defined({
    dateStyle: options.choice('dateStyle', STYLES),
    timeStyle: options.choice('timeStyle', STYLES),
  });

  const [field] = Object.keys(fields);
  for (const style of Object.keys(styles)) {
    if (field) throw new TypeError(`Can't set option ${field} when ${style} is used`);
    if (!required.includes(style.slice(0, 4))) throw new TypeError(`Invalid option : ${style}`);
  }
  if (
    Object.keys(styles).length === 0 &&
    !required.some((kind) => FIELDS_OF[kind].some((name) => name in fields))
  ) {
    Object.assign(fields, ...defaults.map((kind) => DEFAULTS[kind]));
  }
  const hourCycle = { true: 'h12', false: 'h23' }[hour12] ?? cycle;
  const hc = hour12 === undefined ? hourCycle : undefined;
  const locale = resolvedTag(chosen, { ca: calendar, hc, nu: numberingSystem });
  const clock = fields.hour || styles.timeStyle ? { hourCycle, hour12: hourCycle < 'h2' } : {};
  return new DateWriter(
    { locale, calendar, numberingSystem, timeZone, ...clock, ...fields, ...styles },
    zone,
  );
}

export const DateTimeFormat = callable(
  class DateTimeFormat {
    #writer;
    #format;

    constructor(locales, options) {
      this.#writer = dateWriter(locales, options, ['date', 'time'], ['date']);
      this.#format = (date) => this.#writer.text(date);
    }

    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocales(locales, options);
    }

    /** Numeric fields have the widths of the locale's pattern, which may not be those asked for. */
    resolvedOptions() {
      const options = { ...this.#writer.settings };
      for (const [, field, padded] of this.#writer.pattern.matchAll(/\{(\w+)(:2)?\}/g)) {
        if (NUMERIC.includes(options[field])) options[field] = padded ? '2-digit' : 'numeric';
      }
      return options;
    }

    get format() {
      return this.#format;
    }

    formatToParts(date) {
      return this.#writer.parts(date);
    }

    formatRange() {
      throw notImplemented('Intl.DateTimeFormat.prototype.formatRange');
    }

    formatRangeToParts() {
      throw notImplemented('Intl.DateTimeFormat.prototype.formatRangeToParts');
    }
  },
);
tag(DateTimeFormat.prototype, 'Intl.DateTimeFormat');
