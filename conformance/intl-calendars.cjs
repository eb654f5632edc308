// Calendars, numbering systems, the names of zones, and locales that few people use.
const days = [Date.UTC(2024, 2, 25), Date.UTC(2023, 3, 1), Date.UTC(2019, 4, 1), Date.UTC(1911, 5, 5)];
for (const calendar of Intl.supportedValuesOf('calendar')) {
  const dateStyle = calendar === 'iso8601' ? 'short' : 'long';
  console.log(calendar, days.map((day) => new Date(day).toLocaleDateString('en', { calendar, dateStyle, timeZone: 'UTC' })).join(' | '));
}
const locales = `th fa ar-SA he-u-ca-hebrew ja-u-ca-japanese zh-u-ca-chinese ko-u-ca-dangi haw my ne mr-IN dz ff-Adlm sr-ME zh-SG
  pt-CV en-150 de-CH yo kw chr hi-u-nu-deva en-u-hc-h23`;
for (const locale of locales.split(/\s+/)) {
  const date = new Date(days[2]);
  console.log(
    locale,
    date.toLocaleString(locale, { timeZone: 'UTC' }),
    date.toLocaleString(locale, { dateStyle: 'full', timeStyle: 'full', timeZone: 'Asia/Tokyo' }),
    (-1234567.5).toLocaleString(locale, { style: 'currency', currency: 'USD' }),
    (2500000).toLocaleString(locale, { notation: 'compact', compactDisplay: 'long' }),
    new Intl.DisplayNames(locale, { type: 'language' }).of('de-AT'),
  );
}
for (const timeZone of ['America/Phoenix', 'Europe/London', 'Asia/Kolkata', '+05:45']) {
  const names = ['short', 'long', 'shortGeneric', 'longGeneric', 'longOffset'];
  console.log(names.map((timeZoneName) => new Date(days[2]).toLocaleTimeString('fr', { timeZone, timeZoneName })).join(' | '));
}
console.log(new Intl.Locale('xx-YY').getNumberingSystems(), new Intl.Locale('fa').getCalendars());
