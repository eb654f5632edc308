import { toDecimal } from './digits.js';
import { listJoiner } from './lists.js';
import { chooseLocale, resolvedTag, supportedLocales } from './locales.js';
import { numberWriterIn } from './number-format.js';
import { chooseNumberingSystem, numberSymbols } from './numbering.js';
import { defined, Options, tag } from './options.js';
import { finished, joinParts, literal } from './parts.js';
import { getCanonicalLocales } from './tags.js';

const NAMED = ['long', 'short', 'narrow'];
const CALENDAR_UNITS = ['years', 'months', 'weeks', 'days'];
const CLOCK_UNITS = ['hours', 'minutes', 'seconds'];
const FRACTION_UNITS = ['milliseconds', 'microseconds', 'nanoseconds'];
const UNITS = [...CALENDAR_UNITS, ...CLOCK_UNITS, ...FRACTION_UNITS];
const SECOND = 10n ** 9n;
const NANOSECONDS = {
  days: 86_400n * SECOND,
  hours: 3600n * SECOND,
  minutes: 60n * SECOND,
  seconds: SECOND,
  milliseconds: 10n ** 6n,
  microseconds: 1000n,
  nanoseconds: 1n,
};

const isNumeric = (style) => style === 'numeric' || style === '2-digit';
const invalid = (value = '#<Object>') => new RangeError(`Invalid object : ${value}`);

/** The style of a unit, and when it is shown. Once one unit is a bare number, the smaller ones are too. */
function readUnit(options, unit, baseStyle, previous) {
  const isClock = CLOCK_UNITS.includes(unit);
  const isFraction = FRACTION_UNITS.includes(unit);
  const asked = options.choice(unit, [
    ...NAMED,
    ...(isClock ? ['numeric', '2-digit'] : isFraction ? ['numeric'] : []),
  ]);
  const usual = baseStyle !== 'digital' ? baseStyle : isClock || isFraction ? 'numeric' : 'short';
  const style = asked ?? (isNumeric(previous) ? 'numeric' : usual);
  const isFractional = isFraction && style === 'numeric';
  const isUsuallyShown = !isFractional && (asked !== undefined || isNumeric(style));
  const display = options.choice(`${unit}Display`, ['auto', 'always'], isUsuallyShown ? 'always' : 'auto');
  if ((isFractional && display === 'always') || (isNumeric(previous) && !isNumeric(style))) throw invalid();
  return [isClock && isNumeric(previous) ? '2-digit' : style, display];
}

/** The nanoseconds in a unit and those below it. */
const totalFrom = (duration, first) =>
  UNITS.slice(UNITS.indexOf(first)).reduce(
    (sum, unit) => sum + BigInt(duration[unit]) * NANOSECONDS[unit],
    0n,
  );

/** The size of each unit, and whether the whole is `negative`. */
function toDuration(value) {
  if (typeof value === 'string') throw invalid(value);
  if (Object(value) !== value) throw new TypeError('A duration must be an object');
  const duration = { __proto__: null };
  const signs = new Set();
  for (const unit of UNITS.toSorted()) {
    const given = value[unit];
    const amount = given === undefined ? 0 : +given;
    if (!Number.isInteger(amount)) throw new RangeError(`The ${unit} of a duration must be an integer`);
    if (given !== undefined) signs.add(Math.sign(amount));
    duration[unit] = Math.abs(amount);
  }
  if (signs.size === 0) throw new TypeError('A duration must have at least one unit');
  const { years, months, weeks } = duration;
  const isTooLong =
    Math.max(years, months, weeks) >= 2 ** 32 || totalFrom(duration, 'days') >= 2n ** 53n * SECOND;
  if (isTooLong || (signs.has(1) && signs.has(-1))) throw invalid();
  duration.negative = signs.has(-1);
  return duration;
}

export class DurationFormat {
  #settings;
  #chosen;
  #join;
  #separator;
  #writers = new Map();

  constructor(locales = undefined, values = undefined) {
    const requested = getCanonicalLocales(locales);
    const options = new Options(values, 'Intl.DurationFormat', true);
    const chosen = chooseLocale(requested, options, 'DurationFormat');
    const numberingSystem = chooseNumberingSystem(options.identifier('numberingSystem'), chosen);
    const style = options.choice('style', [...NAMED, 'digital'], 'short');
    const settings = {
      __proto__: null,
      locale: resolvedTag(chosen, { nu: numberingSystem }),
      numberingSystem,
      style,
    };
    let previous;
    for (const unit of UNITS) {
      [settings[unit], settings[`${unit}Display`]] = readUnit(options, unit, style, previous);
      previous = settings[unit];
    }
    settings.fractionalDigits = options.integer('fractionalDigits', 0, 9);
    this.#settings = settings;
    this.#chosen = chosen;
    this.#join = listJoiner(chosen.dataLocale, 'unit', style === 'digital' ? 'short' : style);
    this.#separator = numberSymbols(chosen.dataLocale, numberingSystem).timeSeparator;
  }

  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, 'DurationFormat');
  }

  resolvedOptions() {
    return defined(this.#settings);
  }

  format(duration) {
    return joinParts(this.#parts(duration));
  }

  formatToParts(duration) {
    return finished(this.#parts(duration));
  }

  #parts(value) {
    const settings = this.#settings;
    const duration = toDuration(value);
    const amounts = [];
    for (const [index, unit] of UNITS.entries()) {
      const next = UNITS[index + 1];
      const hasFraction = FRACTION_UNITS.includes(next) && settings[next] === 'numeric';
      const decimal = hasFraction
        ? { digits: totalFrom(duration, unit), exponent: 1 - `${NANOSECONDS[unit]}`.length }
        : toDecimal(duration[unit]);
      const isShown = decimal.digits !== 0n || settings[`${unit}Display`] === 'always';
      amounts.push({ unit, decimal, hasFraction, isShown, isOnClock: isNumeric(settings[unit]) });
      if (hasFraction) break;
    }
    const [hours, minutes, seconds] = amounts.slice(CALENDAR_UNITS.length);
    minutes.isShown ||= hours.isOnClock && hours.isShown && seconds.isShown;

    const items = [];
    amounts
      .filter(({ isShown }) => isShown)
      .forEach(({ unit, decimal, hasFraction, isOnClock }, index) => {
        const parts = this.#writer(unit, hasFraction)
          .parts({ ...decimal, negative: duration.negative && index === 0 })
          .map((part) => ({ ...part, unit: unit.slice(0, -1) }));
        // As in V8, a clock without its hours joins whatever comes before it.
        const joins = unit === 'minutes' ? hours.isOnClock : unit === 'seconds' && isOnClock;
        if (index > 0 && joins) items.at(-1).push(...literal(this.#separator), ...parts);
        else items.push(parts);
      });
    return this.#join(items);
  }

  #writer(unit, hasFraction) {
    if (!this.#writers.has(unit)) {
      const { numberingSystem, fractionalDigits, [unit]: style } = this.#settings;
      const form = isNumeric(style)
        ? { useGrouping: false, minimumIntegerDigits: style === '2-digit' ? 2 : 1 }
        : { style: 'unit', unit: unit.slice(0, -1), unitDisplay: style };
      const fraction = hasFraction && {
        minimumFractionDigits: fractionalDigits ?? 0,
        maximumFractionDigits: fractionalDigits ?? 9,
        roundingMode: 'trunc',
      };
      this.#writers.set(unit, numberWriterIn(this.#chosen, { numberingSystem, ...form, ...fraction }));
    }
    return this.#writers.get(unit);
  }
}
tag(DurationFormat.prototype, 'Intl.DurationFormat');
