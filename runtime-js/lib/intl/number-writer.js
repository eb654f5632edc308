// Turns a number into its text, or the parts of that.

import { magnitudeOf, plainText, round, roundNumeral, scaled, shiftedText, toDecimal } from './digits.js';
import {
  affixes,
  compactForms,
  currencyForms,
  currencyStyle,
  parsePattern,
  unitForms,
} from './number-patterns.js';
import { digitsIn, numberElement, numberSymbols } from './numbering.js';
import { field, fillParts, joinParts, literal } from './parts.js';
import { pluralsOf } from './plurals.js';
import { resources } from './data.js';

/** By `signDisplay`, the signs of a negative number, a negative zero, zero and a positive number. */
const SIGNS = {
  auto: ['-', '-', '', ''],
  always: ['-', '-', '+', '+'],
  exceptZero: ['-', '', '', '+'],
  negative: ['-', '', '', ''],
  never: ['', '', '', ''],
};

/** Whether numbers are written in full, with the usual rounding. */
const isPlain = (settings) =>
  settings.style !== 'percent' &&
  settings.notation === 'standard' &&
  settings.roundingMode === 'halfExpand' &&
  settings.trailingZeroDisplay === 'auto' &&
  settings.roundingIncrement === 1 &&
  settings.maximumSignificantDigits === undefined;

/** A currency that ends in a letter is kept apart from the digits. */
function spaced([prefix, suffix]) {
  const gap = (part, edge) => literal(part?.type === 'currency' && !edge.test(part.value) ? '\u00a0' : '');
  return [
    [...prefix, ...gap(prefix.at(-1), /[\p{S}\p{Z}]$/u)],
    [...gap(suffix[0], /^[\p{S}\p{Z}]/u), ...suffix],
  ];
}

export class NumberWriter {
  #symbols;
  /** The parts for the special characters of a pattern. */
  #signs;
  #pattern;
  #inDigits;
  #grouping;
  #compact;
  #plurals;
  #affixesBySign = new Map();
  /** For a unit or a currency's name, the pattern of each plural form. */
  #forms;
  /** For `text`, what stands around the digits of a number of each sign, if `isPlain`. */
  #plain;

  /** `settings` are the resolved options of a NumberFormat, and `precision` its digit options. */
  constructor(locale, settings, precision) {
    const { numberingSystem, style, currency, currencyDisplay, notation, unitDisplay } = settings;
    this.locale = locale;
    this.settings = settings;
    this.precision = precision;
    this.#inDigits = digitsIn(numberingSystem);
    const symbols = { ...numberSymbols(locale, numberingSystem) };
    const money = currency && currencyStyle(locale, currency, currencyDisplay);
    if (money) {
      symbols.decimal = money.decimal ?? symbols.currencyDecimal ?? symbols.decimal;
      symbols.group = money.group ?? symbols.currencyGroup ?? symbols.group;
    }
    this.#symbols = symbols;
    this.#signs = {
      '-': field('minusSign', symbols.minusSign),
      '+': field('plusSign', symbols.plusSign),
      '~': field('approximatelySign', symbols.approximatelySign),
      '%': field(style === 'unit' ? 'unit' : 'percentSign', symbols.percentSign),
      '¤': money && field('currency', money.symbol),
    };

    const hasSymbol = style === 'currency' && currencyDisplay !== 'name';
    const isPercent = style === 'percent' || settings.unit === 'percent';
    let kind = 'decimal';
    if (hasSymbol) kind = settings.currencySign === 'accounting' ? 'accounting' : 'currency';
    else if (isPercent && unitDisplay !== 'long' && notation !== 'compact') kind = 'percent';
    else if (isPercent || style === 'unit')
      this.#forms = unitForms(locale, settings.unit ?? 'percent', unitDisplay ?? 'short');
    else if (money) this.#forms = currencyForms(locale, currency, this.plurals.categories);
    this.#pattern = parsePattern(
      (hasSymbol && money.pattern) || numberElement(locale, numberingSystem, `patterns/${kind}Format`),
    );
    this.#grouping = this.#chooseGrouping();
    if (notation === 'compact')
      this.#compact = compactForms(locale, numberingSystem, settings.compactDisplay, hasSymbol);
    if (isPlain(settings)) this.#plain = [];
  }

  get plurals() {
    this.#plurals ??= pluralsOf(this.locale);
    return this.#plurals;
  }

  /** The sizes of the groups of digits, and the fewest digits that are grouped. */
  #chooseGrouping() {
    const { useGrouping } = this.settings;
    const { firstGroup: first = useGrouping === 'always' ? 3 : Infinity, laterGroups: later = 3 } =
      this.#pattern;
    const usual = () => Number(resources('numbers', this.locale).get('minimumGroupingDigits'));
    return {
      first,
      later,
      fewest: first + ({ always: 1, min2: 2, false: Infinity }[useGrouping] ?? usual()),
    };
  }

  /** `compact` is a pattern that takes the place of the usual one. */
  #affixes(sign, compact = '') {
    const key = `${sign};${compact}`;
    if (!this.#affixesBySign.has(key))
      this.#affixesBySign.set(
        key,
        affixes(compact ? parsePattern(compact) : this.#pattern, sign, this.#signs, compact !== ''),
      );
    return this.#affixesBySign.get(key);
  }

  #spaced(around) {
    return this.settings.currency ? spaced(around) : around;
  }

  #grouped(integer, separator) {
    const { first, later, fewest } = this.#grouping;
    let end = integer.length;
    if (end < fewest) return integer;
    let text = '';
    for (let size = first; end > size; end -= size, size = later)
      text = separator + integer.slice(end - size, end) + text;
    return integer.slice(0, end) + text;
  }

  text(value) {
    const size = typeof value === 'number' ? Math.abs(value) : NaN;
    // Beyond these a numeral has an exponent.
    if (this.#plain === undefined || !(size === 0 || (size >= 1e-6 && size < 1e21)))
      return joinParts(this.parts(toDecimal(value)));
    const { settings } = this;
    let integer = `${size}`;
    let fraction = '';
    if (size % 1 !== 0 || settings.minimumFractionDigits > 0)
      ({ integer, fraction } = roundNumeral(integer, settings));
    const isZero = integer === '0' && Number(fraction) === 0;
    const kind = 1 / value < 0 ? Number(isZero) : 3 - isZero;
    this.#plain[kind] ??= this.#spaced(this.#affixes(SIGNS[settings.signDisplay][kind])).map(joinParts);
    const around = this.#plain[kind];
    if (settings.minimumIntegerDigits > 1) integer = integer.padStart(settings.minimumIntegerDigits, '0');
    let text = this.#grouped(integer, this.#symbols.group);
    if (fraction) text += this.#symbols.decimal + fraction;
    text = around[0] + this.#inDigits(text) + around[1];
    if (this.#forms === undefined) return text;
    const form = this.#forms[this.plurals.select(plainText({ integer, fraction }))] ?? this.#forms.other;
    return form.replace('{0}', () => text);
  }

  parts(decimal, isApproximate = false) {
    const layout = this.layOut(decimal, isApproximate);
    return this.named(this.affixed(layout.around, layout.body), layout.category);
  }

  /**
   * A number in the layers that a range may share: the `body` of digits, the signs and symbols `around` it, and the
   * plural `category` of a name around those. Numbers with the same `identity` are equal as they are shown.
   */
  layOut(decimal, isApproximate = false) {
    const { shown, power, pattern } = decimal.special ? { shown: decimal, power: 0 } : this.#rounded(decimal);
    const isZero = shown.digits === 0n || shown.special === 'nan';
    const sign = SIGNS[this.settings.signDisplay][shown.negative ? Number(isZero) : 3 - isZero];
    const numeral = shown.special ?? shiftedText(shown, Math.max(power, 0));
    const hasDigits = pattern === undefined || parsePattern(pattern).digits !== '';
    return {
      body: hasDigits ? this.#body(shown, power) : [],
      around: this.#affixes(isApproximate ? `~${sign}` : sign, pattern),
      category: this.#forms && !shown.special ? this.plurals.select(numeral, Math.max(power, 0)) : 'other',
      identity: `${shown.negative} ${numeral} ${power}`,
    };
  }

  affixed(around, body) {
    const [prefix, suffix] = this.#spaced(around);
    const isDigits = (part) => part !== undefined && part.type !== 'nan' && part.type !== 'infinity';
    return [
      ...(isDigits(body[0]) ? prefix : around[0]),
      ...body,
      ...(isDigits(body.at(-1)) ? suffix : around[1]),
    ];
  }

  /** Adds the name of the unit or the currency, if the settings have one. */
  named(parts, category) {
    if (this.#forms === undefined) return parts;
    const type = this.settings.currency ? 'currency' : 'unit';
    return fillParts(this.#forms[category] ?? this.#forms.other, [parts], (text) => field(type, text));
  }

  /** The power of ten that the notation takes out of a number of this magnitude. */
  #powerFor(magnitude) {
    const { notation } = this.settings;
    if (notation === 'scientific') return magnitude;
    if (notation === 'engineering') return Math.floor(magnitude / 3) * 3;
    return this.#compactFor(magnitude)?.power ?? 0;
  }

  #compactFor(magnitude) {
    return this.#compact?.[Math.min(magnitude, this.#compact.length - 1)];
  }

  #rounded(exact) {
    const decimal = this.settings.style === 'percent' ? scaled(exact, 2) : exact;
    let power = this.#powerFor(magnitudeOf(decimal));
    let shown = round(scaled(decimal, -power), this.precision);
    // Rounding up may reach the next power, as 999,999 does.
    const magnitude = magnitudeOf(shown) + power;
    if (shown.digits !== 0n && this.#powerFor(magnitude) !== power) {
      power = this.#powerFor(magnitude);
      shown = round(scaled(decimal, -power), this.precision);
    }
    const forms = this.#compactFor(magnitude)?.forms;
    if (forms === undefined) return { shown, power };
    const exactForm = shown.fraction === '' && !shown.negative ? forms[Number(shown.integer)] : undefined;
    const form = exactForm ?? forms[this.plurals.select(plainText(shown))] ?? forms.other;
    return { shown, power, pattern: form === '0' ? undefined : form };
  }

  #body({ special, integer, fraction }, power) {
    const symbols = this.#symbols;
    if (special) return field(special, symbols[special]);
    const parts = [];
    for (const digits of this.#grouped(integer, ',').split(',')) {
      if (parts.length > 0) parts.push({ type: 'group', value: symbols.group });
      parts.push({ type: 'integer', value: this.#inDigits(digits) });
    }
    if (fraction)
      parts.push(
        { type: 'decimal', value: symbols.decimal },
        { type: 'fraction', value: this.#inDigits(fraction) },
      );
    if (this.hasExponent) {
      parts.push(
        ...field('exponentSeparator', symbols.exponential),
        ...(power < 0 ? field('exponentMinusSign', symbols.minusSign) : []),
        { type: 'exponentInteger', value: this.#inDigits(`${Math.abs(power)}`) },
      );
    }
    return parts;
  }

  get hasExponent() {
    return this.settings.notation === 'scientific' || this.settings.notation === 'engineering';
  }
}
