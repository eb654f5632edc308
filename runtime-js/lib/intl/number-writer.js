// Turns a number into the parts of its text.

import { pluralCategory } from 'native:intl';
import { magnitudeOf, plainText, round, roundNumeral, scaled, toDecimal } from './digits.js';
import { localeData } from './locales.js';
import { inSystem } from './numbering.js';
import { expand, joinParts } from './template.js';

const part = (type, value) => [{ type, value }];
const isSymbol = (character) => !/[a-zA-Z\u00c0-\u09f1.]/.test(character);

/** Whether numbers are written in Latin digits, with the usual rounding, and nothing around them but a sign. */
const isPlain = (settings) =>
  settings.style === 'decimal' &&
  settings.notation === 'standard' &&
  settings.numberingSystem === 'latn' &&
  settings.signDisplay === 'auto' &&
  settings.roundingMode === 'halfExpand' &&
  settings.trailingZeroDisplay === 'auto' &&
  settings.roundingIncrement === 1 &&
  settings.minimumIntegerDigits === 1 &&
  settings.maximumSignificantDigits === undefined;

export class NumberWriter {
  /** What `text` needs to write a number without its parts, if the settings allow that. */
  #plain;

  /** `settings` are the resolved options of a NumberFormat, and `precision` its digit options. */
  constructor(settings, precision) {
    this.settings = settings;
    this.precision = precision;
    this.data = localeData(settings.locale);
    if (isPlain(settings)) {
      const { group, decimal, groupSize } = this.data.symbols;
      const [before, after] = joinParts(
        this.#signed(this.data.numberPatterns.decimal, part('', '#'), { negative: true }),
      ).split('#');
      this.#plain = { group, decimal, groupSize, longestUngrouped: this.#longestUngrouped(), before, after };
    }
  }

  text(value) {
    const plain = this.#plain;
    if (plain === undefined || typeof value !== 'number') return joinParts(this.parts(value));
    const size = value < 0 ? -value : value;
    // Beyond these a numeral has an exponent, and zero has two signs.
    if (!(size >= 1e-6 && size < 1e21)) return joinParts(this.parts(value));
    let integer = `${size}`;
    let text = '';
    if (size % 1 !== 0 || this.settings.minimumFractionDigits > 0) {
      const shown = roundNumeral(integer, this.settings);
      integer = shown.integer;
      if (shown.fraction) text = plain.decimal + shown.fraction;
    }
    let end = integer.length;
    if (end > plain.longestUngrouped) {
      for (let size = 3; end > size; end -= size, size = plain.groupSize)
        text = plain.group + integer.slice(end - size, end) + text;
    }
    text = integer.slice(0, end) + text;
    return value < 0 ? plain.before + text + plain.after : text;
  }

  #longestUngrouped() {
    const { useGrouping } = this.settings;
    if (!useGrouping) return Infinity;
    return useGrouping === 'always' || (useGrouping === 'auto' && this.data.symbols.groupsFourDigits) ? 3 : 4;
  }

  parts(value) {
    return inSystem(this.#latinParts(value), this.settings.numberingSystem);
  }

  #latinParts(value) {
    const decimal = toDecimal(value);
    const { parts, shown, plural } = decimal.special ? this.#special(decimal) : this.#finite(decimal);
    const { style, currencyDisplay, notation } = this.settings;
    const { numberPatterns } = this.data;
    if (style === 'currency' && currencyDisplay !== 'name') return this.#money(parts, shown);
    const signed = this.#signed(
      style === 'percent' ? numberPatterns.percent : numberPatterns.decimal,
      parts,
      shown,
    );
    const count = notation === 'compact' && plural.exponent > 0 ? '1000000' : plural.text;
    if (style === 'unit') return this.#measure(signed, count);
    if (style !== 'currency') return signed;
    const name = this.form(this.data.currencyNames[this.settings.currency] ?? this.settings.currency, count);
    return expand(numberPatterns.currencyName, (slot) =>
      slot === 'number' ? signed : part('currency', name),
    );
  }

  /** The plural form for a number as it is shown. */
  form(forms, count) {
    return typeof forms === 'string'
      ? forms
      : (forms[pluralCategory(this.settings.locale, false, count)] ?? forms.other);
  }

  #special(decimal) {
    const parts = part(decimal.special, decimal.special === 'nan' ? this.data.symbols.nan : '∞');
    return {
      parts,
      shown: { ...decimal, digits: decimal.special === 'nan' ? 0n : 1n },
      plural: { text: '100.5', exponent: 0 },
    };
  }

  /** The power of ten that the notation takes out of a number of this magnitude, and its compact forms. */
  #scale(magnitude) {
    const { notation, compactDisplay } = this.settings;
    if (notation === 'scientific') return [magnitude];
    if (notation === 'engineering') return [Math.floor(magnitude / 3) * 3];
    const scales = notation === 'compact' ? this.data.compact[compactDisplay] : [];
    return scales[Math.min(magnitude, scales.length - 1)] || [0];
  }

  #finite(decimal) {
    const { style, notation } = this.settings;
    const number = style === 'percent' ? scaled(decimal, 2) : decimal;
    let [exponent, forms] = this.#scale(magnitudeOf(number));
    let shown = round(scaled(number, -exponent), this.precision);
    // Rounding can carry into the next magnitude, as 999,999 becomes 1M.
    if (
      notation !== 'standard' &&
      shown.digits !== 0n &&
      magnitudeOf(shown) + exponent > magnitudeOf(number)
    ) {
      [exponent, forms] = this.#scale(magnitudeOf(number) + 1);
      shown = round(scaled(number, -exponent), this.precision);
    }
    const digits = this.#digits(shown);
    const plural = { text: plainText(shown), exponent };
    if (forms) return { parts: expand(this.form(forms, plural.text), () => digits), shown, plural };
    if (notation === 'scientific' || notation === 'engineering') {
      const { exponent: separator, minusSign } = this.data.symbols;
      const sign = exponent < 0 ? part('exponentMinusSign', minusSign) : [];
      digits.push(
        ...part('exponentSeparator', separator),
        ...sign,
        ...part('exponentInteger', `${Math.abs(exponent)}`),
      );
    }
    return { parts: digits, shown, plural };
  }

  #digits({ integer, fraction }) {
    const { symbols } = this.data;
    const { style } = this.settings;
    const [group, decimal] =
      style === 'currency'
        ? [symbols.currencyGroup, symbols.currencyDecimal]
        : [symbols.group, symbols.decimal];
    const parts = [];
    let end = integer.length;
    if (end > this.#longestUngrouped()) {
      for (let size = 3; end > size; end -= size, size = symbols.groupSize) {
        parts.push(
          { type: 'integer', value: integer.slice(end - size, end) },
          { type: 'group', value: group },
        );
      }
    }
    parts.push({ type: 'integer', value: integer.slice(0, end) });
    parts.reverse();
    if (fraction) parts.push({ type: 'decimal', value: decimal }, { type: 'fraction', value: fraction });
    return parts;
  }

  /** Fills the pattern for the number's sign. `patterns` are the unsigned one and the negative one. */
  #signed(patterns, parts, { negative, digits }, currency, plusPattern = patterns[1]) {
    const { signDisplay } = this.settings;
    const ignoresZero = signDisplay === 'exceptZero' || signDisplay === 'negative';
    const hasSign =
      signDisplay !== 'never' &&
      !(ignoresZero && digits === 0n) &&
      (negative || signDisplay === 'always' || signDisplay === 'exceptZero');
    return expand(hasSign ? (negative ? patterns[1] : plusPattern) : patterns[0], (slot) => {
      if (slot === 'number') return parts;
      if (slot === 'currency') return part('currency', currency);
      return negative ? part('minusSign', this.data.symbols.minusSign) : part('plusSign', '+');
    });
  }

  #money(parts, shown) {
    const { currency, currencyDisplay, currencySign } = this.settings;
    const { currencySymbols, narrowCurrencySymbols, numberPatterns } = this.data;
    const narrow = currencyDisplay === 'narrowSymbol' ? narrowCurrencySymbols[currency] : undefined;
    const symbol = currencyDisplay === 'code' ? currency : (narrow ?? currencySymbols[currency] ?? currency);
    // A letter next to the digits needs a space where a symbol does not.
    const comesFirst = /\{currency\}.*\{number\}/.test(numberPatterns.standard.symbol[0]);
    const kind = shown.special || isSymbol(symbol.at(comesFirst ? -1 : 0)) ? 'symbol' : 'letters';
    return this.#signed(
      numberPatterns[currencySign][kind],
      parts,
      shown,
      symbol,
      numberPatterns.standard[kind][1],
    );
  }

  #measure(signed, count) {
    const { unit, unitDisplay } = this.settings;
    const units = this.data.units[unitDisplay];
    const [numerator, denominator] = Object.hasOwn(units, unit) ? [unit] : unit.split('-per-');
    let template = this.form(units[numerator], count);
    if (denominator) {
      const [before, after = ''] = this.data.perUnits[unitDisplay][denominator].split('{amount}');
      template = before + template.replace(/\{unit=([^}]*)\}$|$/, (_, name = '') => `{unit=${name}${after}}`);
    }
    return expand(template, () => signed);
  }
}
