// formatRange and selectRange, for dates and numbers.
const show = (parts) => console.log(parts.map(({ type, value, source }) => `${source[0]}${source[1]}:${type}=${value}`).join('|'));
const start = Date.UTC(2024, 2, 9, 10, 5);
const HOUR = 3_600_000;
const shapes = [
  {},
  { dateStyle: 'long' },
  { month: 'short', day: 'numeric' },
  { timeStyle: 'short' },
  { dateStyle: 'medium', timeStyle: 'medium' },
  { weekday: 'short', hour: 'numeric', minute: '2-digit', timeZoneName: 'short', hour12: false },
];
for (const locale of ['en', 'de', 'ja', 'ar-EG']) {
  for (const options of shapes) {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' });
    console.log([0, 1, 5, 48, 1000, 9000].map((hours) => format.formatRange(start, start + hours * HOUR)).join(' | '));
  }
}
const medium = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeZone: 'UTC' });
show(medium.formatRangeToParts(start, start + 48 * HOUR));
show(medium.formatRangeToParts(start, start + HOUR));

const styles = [
  {},
  { style: 'currency', currency: 'EUR', maximumFractionDigits: 0 },
  { style: 'currency', currency: 'USD', currencyDisplay: 'name' },
  { style: 'unit', unit: 'kilometer', unitDisplay: 'long' },
  { style: 'percent' },
  { notation: 'compact' },
  { notation: 'scientific' },
];
for (const locale of ['en', 'fr', 'ru']) {
  for (const options of styles) {
    const format = new Intl.NumberFormat(locale, options);
    console.log([[1, 2], [3, 3], [-5, 5], [2000, 5000n]].map((ends) => format.formatRange(...ends)).join(' | '));
  }
}
show(new Intl.NumberFormat('en', { style: 'unit', unit: 'meter' }).formatRangeToParts(-3, 5));
for (const locale of ['en', 'sl', 'ar', 'gv']) console.log([[0, 1], [1, 2], [102, 201]].map((ends) => new Intl.PluralRules(locale).selectRange(...ends)));

for (const format of [medium, new Intl.NumberFormat()]) {
  for (const ends of [[1], [NaN, 1]]) {
    try {
      format.formatRange(...ends);
    } catch (error) {
      console.log(`${error}`);
    }
  }
}
