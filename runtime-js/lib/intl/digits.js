// Rounding in decimal, under the digit options of NumberFormat and PluralRules.
// A number is `{ negative, digits, exponent }`: the BigInt `digits` times ten to the `exponent`.

import { toInteger } from './options.js';

const MODES = [
  'ceil',
  'floor',
  'expand',
  'trunc',
  'halfCeil',
  'halfFloor',
  'halfExpand',
  'halfTrunc',
  'halfEven',
];
const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
const DECIMAL = /^[+-]?(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

function toPrimitive(value) {
  if (Object(value) !== value) return value;
  const convert = value[Symbol.toPrimitive];
  // A date's method works on any object, and is the only way to the usual conversion.
  return (convert ?? Date.prototype[Symbol.toPrimitive]).call(value, 'number');
}

/** A value as a decimal. Strings and BigInts keep all their digits. NaN and infinities have `special`. */
export function toDecimal(value) {
  const primitive = toPrimitive(value);
  const number = typeof primitive === 'bigint' ? Math.sign(Number(primitive)) : +primitive;
  const negative = number < 0 || Object.is(number, -0);
  if (!Number.isFinite(number)) return { negative, special: Number.isNaN(number) ? 'nan' : 'infinity' };
  const isExact = number !== 0 && (typeof primitive === 'bigint' || typeof primitive === 'string');
  const [, whole, fraction = '', exponent = 0] =
    (isExact && DECIMAL.exec(`${primitive}`.trim())) || DECIMAL.exec(`${number}`);
  return { negative, digits: BigInt(whole + fraction), exponent: exponent - fraction.length };
}

/** The power of ten of the first digit. */
export const magnitudeOf = ({ digits, exponent }) => (digits === 0n ? 0 : `${digits}`.length - 1 + exponent);

export const scaled = (decimal, power) => ({ ...decimal, exponent: decimal.exponent + power });

export function readDigitOptions(options, leastFraction, mostFraction, isCompact) {
  const minimumIntegerDigits = options.integer('minimumIntegerDigits', 1, 21, 1);
  const [minFraction, maxFraction, minSignificant, maxSignificant] = ['Fraction', 'Significant']
    .flatMap((kind) => [`minimum${kind}Digits`, `maximum${kind}Digits`])
    .map((name) => options.raw(name));
  const rounding = {
    roundingIncrement: options.integer('roundingIncrement', 1, 5000, 1),
    roundingMode: options.choice('roundingMode', MODES, 'halfExpand'),
    roundingPriority: options.choice('roundingPriority', ['auto', 'morePrecision', 'lessPrecision'], 'auto'),
    trailingZeroDisplay: options.choice('trailingZeroDisplay', ['auto', 'stripIfInteger'], 'auto'),
  };
  if (!INCREMENTS.includes(rounding.roundingIncrement))
    throw new RangeError('roundingIncrement value is out of range.');

  const hasFraction = minFraction !== undefined || maxFraction !== undefined;
  const hasSignificant = minSignificant !== undefined || maxSignificant !== undefined;
  const usesBoth = rounding.roundingPriority !== 'auto';
  const limits = { minimumIntegerDigits };
  if (usesBoth || (!hasSignificant && (hasFraction || !isCompact))) {
    const max = toInteger(maxFraction, 'maximumFractionDigits', 0, 100);
    const min = toInteger(minFraction, 'minimumFractionDigits', 0, 100, Math.min(leastFraction, max ?? 100));
    if (min > max) throw new RangeError('maximumFractionDigits value is out of range.');
    limits.minimumFractionDigits = min;
    limits.maximumFractionDigits =
      max ?? Math.max(min, rounding.roundingIncrement === 1 ? mostFraction : leastFraction);
  }
  if (usesBoth || hasSignificant) {
    limits.minimumSignificantDigits = toInteger(minSignificant, 'minimumSignificantDigits', 1, 21, 1);
    limits.maximumSignificantDigits = toInteger(
      maxSignificant,
      'maximumSignificantDigits',
      limits.minimumSignificantDigits,
      21,
      21,
    );
  } else if (isCompact && !hasFraction) {
    Object.assign(limits, {
      minimumFractionDigits: 0,
      maximumFractionDigits: 0,
      minimumSignificantDigits: 1,
      maximumSignificantDigits: 2,
    });
    rounding.roundingPriority = 'morePrecision';
  }
  if (rounding.roundingIncrement !== 1) {
    if (limits.maximumSignificantDigits) throw new TypeError('RoundingType is not fractionDigits');
    if (limits.minimumFractionDigits !== limits.maximumFractionDigits)
      throw new RangeError('maximumFractionDigits value is out of range.');
  }
  return { limits, rounding };
}

/** Whether to round away from zero, given what the mode compares. */
function roundsAway(mode, negative, twiceRest, unit, isOdd) {
  if (twiceRest === 0n) return false;
  if (mode.startsWith('half') && twiceRest !== unit) return twiceRest > unit;
  return { ceil: !negative, floor: negative, expand: true, trunc: false, even: isOdd }[
    mode.replace('half', '').toLowerCase()
  ];
}

function roundAt({ negative, digits, exponent }, position, { roundingIncrement, roundingMode }) {
  if (exponent >= position && roundingIncrement === 1) return { negative, digits, exponent };
  const whole = digits * 10n ** BigInt(Math.max(exponent - position, 0));
  const unit = BigInt(roundingIncrement) * 10n ** BigInt(Math.max(position - exponent, 0));
  const steps = whole / unit;
  const away = roundsAway(roundingMode, negative, (whole % unit) * 2n, unit, steps % 2n === 1n);
  return { negative, digits: (away ? steps + 1n : steps) * BigInt(roundingIncrement), exponent: position };
}

/** The rounded number, with its `integer` and `fraction` digits as they are shown. */
export function round(decimal, { limits, rounding }) {
  const byFraction = -limits.maximumFractionDigits;
  const bySignificant = magnitudeOf(decimal) + 1 - limits.maximumSignificantDigits;
  const isMorePrecise = bySignificant <= byFraction;
  const usesSignificant =
    rounding.roundingPriority === 'auto'
      ? !Number.isNaN(bySignificant)
      : isMorePrecise === (rounding.roundingPriority === 'morePrecision');
  const rounded = roundAt(decimal, usesSignificant ? bySignificant : byFraction, rounding);

  const places = Math.max(-rounded.exponent, 0);
  const zeros = rounded.digits === 0n ? 0 : Math.max(rounded.exponent, 0);
  const text = `${rounded.digits}${'0'.repeat(zeros)}`.padStart(places + 1, '0');
  const fraction = text.slice(text.length - places).replace(/0+$/, '');
  const least = usesSignificant
    ? limits.minimumSignificantDigits - 1 - magnitudeOf(rounded)
    : limits.minimumFractionDigits;
  rounded.integer = text.slice(0, text.length - places).padStart(limits.minimumIntegerDigits, '0');
  rounded.fraction =
    fraction === '' && rounding.trailingZeroDisplay === 'stripIfInteger' ? '' : fraction.padEnd(least, '0');
  return rounded;
}

/** As `round`, for a numeral such as `12.345` whose halves round away from zero. */
export function roundNumeral(numeral, { minimumFractionDigits: least, maximumFractionDigits: most }) {
  let [integer, fraction = ''] = numeral.split('.');
  if (fraction.length > most) {
    let digits = integer + fraction.slice(0, most);
    if (fraction[most] >= '5') digits = `${BigInt(digits) + 1n}`.padStart(digits.length, '0');
    integer = digits.slice(0, digits.length - most);
    fraction = digits.slice(digits.length - most).replace(/0+$/, '');
  }
  return { integer, fraction: fraction.padEnd(least, '0') };
}

/** A rounded number as plural rules read it. */
export const plainText = ({ integer, fraction }) => (fraction ? `${integer}.${fraction}` : integer);

/** As `plainText`, times a power of ten that is not negative. */
export const shiftedText = ({ integer, fraction }, power) =>
  plainText({
    integer: integer + fraction.slice(0, power).padEnd(power, '0'),
    fraction: fraction.slice(power),
  });
