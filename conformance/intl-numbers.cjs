// Intl.NumberFormat and Number.prototype.toLocaleString.
const values = [0, -0, 0.5, 1, -1.005, 1234.5, 999999, -1234567.891, 1e21, Number.NaN, Number.POSITIVE_INFINITY];
const usd = { style: 'currency', currency: 'USD' };
const cases = [
  ['en-US', {}],
  ['de-DE', {}],
  ['fr', { maximumFractionDigits: 2 }],
  ['es', {}],
  ['en-IN', { style: 'currency', currency: 'INR' }],
  ['en', usd],
  ['en', { ...usd, currencySign: 'accounting', signDisplay: 'exceptZero' }],
  ['en', { ...usd, currencyDisplay: 'name', maximumFractionDigits: 0 }],
  ['en', { ...usd, notation: 'compact' }],
  ['en', { style: 'currency', currency: 'CHF', roundingIncrement: 5 }],
  ['de', { style: 'currency', currency: 'EUR' }],
  ['ja', { style: 'currency', currency: 'JPY' }],
  ['pt-BR', { style: 'currency', currency: 'BRL' }],
  ['en', { style: 'percent', minimumFractionDigits: 1, signDisplay: 'always' }],
  ['en', { notation: 'compact' }],
  ['ru', { notation: 'compact', compactDisplay: 'long' }],
  ['en', { notation: 'engineering' }],
  ['en', { minimumSignificantDigits: 2, maximumSignificantDigits: 3, roundingMode: 'halfEven', useGrouping: false }],
  ['en', { minimumIntegerDigits: 2, minimumFractionDigits: 2, trailingZeroDisplay: 'stripIfInteger', roundingMode: 'floor' }],
  ['en', { style: 'unit', unit: 'megabyte-per-second', unitDisplay: 'long' }],
  ['pl', { style: 'unit', unit: 'hour', unitDisplay: 'long' }],
];
for (const [locale, options] of cases) console.log(values.map((value) => value.toLocaleString(locale, options)).join(' | '));

const format = Intl.NumberFormat('en-US', usd);
console.log(format.format('12345678901234567890.125'), (2n ** 70n).toLocaleString('en'), [1000, 2000].map(format.format).join());
console.log(JSON.stringify([format.formatToParts(-1234.5), format.resolvedOptions()]));
for (const args of [['en_US'], ['en', { style: 'currency' }], ['en', { style: 'big' }], ['en', { maximumFractionDigits: 101 }]]) {
  try {
    new Intl.NumberFormat(...args);
  } catch (error) {
    console.log(error.name);
  }
}
