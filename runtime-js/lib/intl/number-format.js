import { load } from 'native:loader';
import { readDigitOptions, toDecimal } from './digits.js';
import { data } from './data.js';
import { chooseLocale, resolvedTag, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { chooseNumberingSystem } from './numbering.js';
import { NumberWriter } from './number-writer.js';
import { anonymous, callable, defined, Options, tag, unwrapped } from './options.js';
import { finished, joinParts } from './parts.js';

function isUnit(unit) {
  const names = unit.split('-per-');
  return names.length <= 2 && names.every((name) => data('values').unit.includes(name));
}

function readStyle(options) {
  const style = options.choice('style', ['decimal', 'percent', 'currency', 'unit'], 'decimal');
  const currency = options.string('currency');
  if (currency === undefined && style === 'currency')
    throw new TypeError('Currency code is required with currency style.');
  if (currency !== undefined && !/^[a-z]{3}$/i.test(currency))
    throw new RangeError(`Invalid currency code : ${currency}`);
  const currencyDisplay = options.choice(
    'currencyDisplay',
    ['code', 'symbol', 'narrowSymbol', 'name'],
    'symbol',
  );
  const currencySign = options.choice('currencySign', ['standard', 'accounting'], 'standard');
  const unit = options.string('unit');
  if (unit === undefined && style === 'unit')
    throw new TypeError("Invalid unit argument for Intl.NumberFormat() ''");
  if (unit !== undefined && !isUnit(unit))
    throw new RangeError(`Invalid unit argument for Intl.NumberFormat() '${unit}'`);
  const unitDisplay = options.choice('unitDisplay', ['short', 'narrow', 'long'], 'short');
  if (style === 'currency') return { style, currency: currency.toUpperCase(), currencyDisplay, currencySign };
  return style === 'unit' ? { style, unit, unitDisplay } : { style };
}

function readGrouping(options, fallback) {
  const value = options.raw('useGrouping');
  if (value === undefined || value === 'true' || value === 'false') return fallback;
  if (value === true || !value) return value ? 'always' : false;
  return options.choice('useGrouping', ['min2', 'auto', 'always']);
}

/** The writer for the arguments of `Intl.NumberFormat`. */
export function numberWriter(locales, values) {
  const requested = getCanonicalLocales(locales);
  const options = new Options(values, 'Intl.NumberFormat');
  return writerIn(chooseLocale(requested, options, 'NumberFormat'), options);
}

/** A writer for another service, in the locale that it has chosen. */
export const numberWriterIn = (chosen, values) =>
  writerIn(chosen, new Options(Object.setPrototypeOf(values, null)));

function writerIn(chosen, options) {
  const numberingSystem = chooseNumberingSystem(options.identifier('numberingSystem'), chosen);
  const style = readStyle(options);
  const notation = options.choice(
    'notation',
    ['standard', 'scientific', 'engineering', 'compact'],
    'standard',
  );
  const isCompact = notation === 'compact';
  const cents =
    style.currency && notation === 'standard' ? (data('currencyDigits')[style.currency] ?? 2) : undefined;
  const precision = readDigitOptions(
    options,
    cents ?? 0,
    cents ?? (style.style === 'percent' ? 0 : 3),
    isCompact,
  );
  const compactDisplay = options.choice('compactDisplay', ['short', 'long'], 'short');
  const settings = {
    locale: resolvedTag(chosen, { nu: numberingSystem }),
    numberingSystem,
    ...style,
    ...precision.limits,
    useGrouping: readGrouping(options, isCompact ? 'min2' : 'auto'),
    notation,
    compactDisplay: isCompact ? compactDisplay : undefined,
    signDisplay: options.choice('signDisplay', ['auto', 'never', 'always', 'exceptZero', 'negative'], 'auto'),
    ...precision.rounding,
  };
  if (settings.currencySign && settings.signDisplay === 'never') settings.currencySign = 'standard';
  return new NumberWriter(chosen.dataLocale, settings, precision);
}

function rangeParts(writer, start, end) {
  const ends = Object.entries({ start, end });
  for (const [name, value] of ends)
    if (value === undefined) throw new TypeError(`Invalid ${name} : undefined`);
  const decimals = [toDecimal(start), toDecimal(end)];
  const invalid = ends.find((_, index) => decimals[index].special === 'nan');
  if (invalid) throw new RangeError(`Invalid ${invalid[0]} : ${invalid[1]}`);
  return load('intl/number-range.js').rangeParts(writer, ...decimals);
}

export const NumberFormat = callable(
  class NumberFormat {
    #writer;
    #format;

    constructor(locales, options) {
      this.#writer = numberWriter(locales, options);
      this.#format = anonymous((value) => this.#writer.text(value));
    }

    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocales(locales, options, 'NumberFormat');
    }

    resolvedOptions() {
      return defined(unwrapped(this, #writer in this).#writer.settings);
    }

    get format() {
      return unwrapped(this, #writer in this).#format;
    }

    formatToParts(value) {
      return finished(this.#writer.parts(toDecimal(value)));
    }

    formatRange(start, end) {
      return joinParts(rangeParts(this.#writer, start, end));
    }

    formatRangeToParts(start, end) {
      return finished(rangeParts(this.#writer, start, end));
    }
  },
  { initializesReceiver: true },
);
tag(NumberFormat.prototype, 'Intl.NumberFormat');
