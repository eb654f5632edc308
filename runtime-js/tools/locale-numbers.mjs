// How a locale writes numbers, currencies and units. See lib/intl/template.js for the templates.

const DIGITS = new Set(['integer', 'group', 'decimal', 'fraction']);
const PLACEHOLDERS = new Set(['currency', 'minusSign']);
const SAMPLES = [5, 1, 2, 3, 0, 11, 20, 21, 100, 1.5, 1e6];
const CURRENCIES = Intl.supportedValuesOf('currency');
/** Only English has the name of every currency. */
const NAMED_CURRENCIES = ['AUD', 'BRL', 'CAD', 'CHF', 'CNY', 'EUR', 'GBP', 'INR', 'JPY', 'USD'];
const WIDTHS = ['long', 'short', 'narrow'];
const COMPOUND_UNITS = [
  'kilometer-per-hour',
  'mile-per-hour',
  'meter-per-second',
  'mile-per-gallon',
  'liter-per-kilometer',
];

const mapKeys = (keys, make) => Object.fromEntries(keys.map((key) => [key, make(key)]));
const partValue = (parts, type) => parts.find((part) => part.type === type)?.value;

export function template(parts) {
  const piece = ({ type, value }) => {
    if (DIGITS.has(type)) return '{number}';
    if (type === 'literal') return value;
    return PLACEHOLDERS.has(type) ? `{${type}}` : `{${type}=${value}}`;
  };
  return parts
    .map(piece)
    .join('')
    .replace(/(\{number\})+/, '{number}');
}

/** What `describe` gives for each plural category, where it is not as for "other". One form alone is a string. */
export function pluralForms(locale, describe, samples = SAMPLES) {
  const rules = new Intl.PluralRules(locale);
  const forms = {};
  for (const sample of samples) forms[rules.select(sample)] ??= describe(sample);
  const other = forms.other ?? forms.many ?? Object.values(forms)[0];
  const different = Object.entries(forms).filter(([, form]) => form !== other);
  return different.length === 0 ? other : { ...Object.fromEntries(different), other };
}

export function currencyDigits() {
  const digits = (currency) =>
    new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits;
  return mapKeys(
    CURRENCIES.filter((currency) => digits(currency) !== 2),
    digits,
  );
}

export function numberData(locale) {
  const formatter = (options) => new Intl.NumberFormat(locale, { numberingSystem: 'latn', ...options });
  const parts = (value, options) => formatter(options).formatToParts(value);
  const signed = (options) => [1, -1].map((value) => template(parts(value, options)));
  const money = (currency, currencyDisplay, currencySign) => ({
    style: 'currency',
    currency,
    currencyDisplay,
    currencySign,
  });
  const forms = (options) => {
    const format = formatter(options);
    return pluralForms(locale, (value) => template(format.formatToParts(value)));
  };
  const moneyPatterns = (sign) => ({
    symbol: signed(money('USD', 'narrowSymbol', sign)),
    letters: signed(money('USD', 'code', sign)),
  });
  const symbols = (display, usual) => {
    const all = CURRENCIES.map((currency) => [
      currency,
      partValue(parts(1, money(currency, display)), 'currency'),
    ]);
    return Object.fromEntries(all.filter(([currency, symbol]) => symbol !== (usual[currency] ?? currency)));
  };
  const currencyName = (currency) => {
    const format = formatter({
      ...money(currency, 'name'),
      minimumFractionDigits: 0,
      maximumFractionDigits: 1,
    });
    return pluralForms(locale, (value) => partValue(format.formatToParts(value), 'currency'));
  };

  function compactForm(compactDisplay, magnitude) {
    const format = formatter({ notation: 'compact', compactDisplay, useGrouping: false });
    const shown = format.formatToParts(5 * 10 ** magnitude);
    if (!partValue(shown, 'compact')) return 0;
    const scale = 10 ** (partValue(shown, 'integer').length - 1);
    const samples = scale === 1 ? [5, 1, 2, 3, 1.5] : [5 * scale, 2 * scale + 1, 2 * scale + 2];
    const describe = (value) => template(format.formatToParts((value / scale) * 10 ** magnitude));
    return [magnitude - Math.log10(scale), pluralForms(locale, describe, samples)];
  }

  function perUnit(unit, unitDisplay) {
    const text = (name) => formatter({ style: 'unit', unit: name, unitDisplay }).format(5);
    return text(`byte-per-${unit}`).replace(text('byte'), '{amount}');
  }

  const large = parts(1234567.5);
  const largeMoney = parts(1234567.5, money('USD'));
  const currencySymbols = symbols('symbol', {});
  const magnitudes = Array.from({ length: 15 }, (_, magnitude) => magnitude);
  const units = [...Intl.supportedValuesOf('unit'), ...COMPOUND_UNITS];
  return {
    symbols: {
      decimal: partValue(large, 'decimal'),
      group: partValue(large, 'group'),
      currencyDecimal: partValue(largeMoney, 'decimal'),
      currencyGroup: partValue(largeMoney, 'group'),
      minusSign: partValue(parts(-1), 'minusSign'),
      nan: partValue(parts(Number.NaN), 'nan'),
      exponent: partValue(parts(1, { notation: 'scientific' }), 'exponentSeparator'),
      groupSize: large.filter((part) => part.type === 'integer')[1].value.length,
      groupsFourDigits: partValue(parts(1000), 'group') !== undefined,
    },
    numberPatterns: {
      decimal: signed({}),
      percent: signed({ style: 'percent' }),
      standard: moneyPatterns('standard'),
      accounting: moneyPatterns('accounting'),
      currencyName: template(parts(5, money('USD', 'name'))),
    },
    compact: mapKeys(['short', 'long'], (display) =>
      magnitudes.map((magnitude) => compactForm(display, magnitude)),
    ),
    currencySymbols,
    narrowCurrencySymbols: symbols('narrowSymbol', currencySymbols),
    currencyNames: mapKeys(locale.startsWith('en') ? CURRENCIES : NAMED_CURRENCIES, currencyName),
    units: mapKeys(WIDTHS, (unitDisplay) =>
      mapKeys(units, (unit) => forms({ style: 'unit', unit, unitDisplay })),
    ),
    perUnits: mapKeys(WIDTHS, (display) =>
      mapKeys(Intl.supportedValuesOf('unit'), (unit) => perUnit(unit, display)),
    ),
  };
}
