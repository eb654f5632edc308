// A number, a price, a date, a list and a relative time in each of the less common locales.
const LOCALES = 'cs da de-AT de-CH el en-AU en-NZ es-AR es-MX fi fr-CA he hi hu id it ko nb nl pt-PT ro tr uk vi zh zh-TW';
const date = Date.UTC(2024, 2, 9, 15, 4);
for (const locale of LOCALES.split(' ')) {
  console.log(locale, JSON.stringify([
    new Intl.NumberFormat(locale).format(-1234567.891),
    new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' }).format(12.5),
    new Intl.DateTimeFormat(locale, { dateStyle: 'full', timeStyle: 'short', timeZone: 'UTC' }).format(date),
    new Intl.ListFormat(locale).format(['a', 'b', 'c']),
    new Intl.RelativeTimeFormat(locale).format(-3, 'day'),
  ]));
}
