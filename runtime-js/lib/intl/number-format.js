import { notImplemented } from '../internal/errors.js';
import { readDigitOptions } from './digits.js';
import { data } from './data.js';
import { chooseLocale, resolvedTag, supportedLocales } from './locales.js';
import { getCanonicalLocales } from './tags.js';
import { readNumberingSystem } from './numbering.js';
import { NumberWriter } from './number-writer.js';
import { callable, defined, Options, tag } from './options.js';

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
  if (unit === undefined && style === 'unit') throw new TypeError('Unit is required with unit style.');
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
  const chosen = chooseLocale(requested, options);
  const numberingSystem = readNumberingSystem(options, chosen);
  const style = readStyle(options);
  const notation = options.choice(
    'notation',
    ['standard', 'scientific', 'engineering', 'compact'],
    'standard',
  );
  const isCompact = notation === 'compact';
  const cents =
    style.currency && notation === 'standard'
      ? (data('common').currencyDigits[style.currency] ?? 2)
      : undefined;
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
  return new NumberWriter(settings, precision);
}

export const NumberFormat = callable(
  class NumberFormat {
    #writer;
    #format;

    constructor(locales, options) {
      this.#writer = numberWriter(locales, options);
      this.#format = (value) => this.#writer.text(value);
    }

    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocales(locales, options);
    }

    resolvedOptions() {
      return defined(this.#writer.settings);
    }

    get format() {
      return this.#format;
    }

    formatToParts(value) {
      return this.#writer.parts(value);
    }

    formatRange() {
      throw notImplemented('Intl.NumberFormat.prototype.formatRange');
    }

    formatRangeToParts() {
      throw notImplemented('Intl.NumberFormat.prototype.formatRangeToParts');
    }
  },
);
tag(NumberFormat.prototype, 'Intl.NumberFormat');
