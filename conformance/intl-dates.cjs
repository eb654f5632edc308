// Intl.DateTimeFormat, the toLocale… methods of dates, and the local time zone.
process.env.TZ = 'America/New_York';
const moments = [new Date('2024-01-05T05:07:09.045Z'), new Date('2024-07-15T19:30:00Z')];
const cases = [
  {},
  { dateStyle: 'full', timeStyle: 'long' },
  { dateStyle: 'medium', timeStyle: 'short', timeZone: 'Asia/Kolkata' },
  { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  { year: '2-digit', month: '2-digit', day: '2-digit', hour: '2-digit', minute: '2-digit', hour12: false },
  { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit', timeZoneName: 'short', timeZone: 'UTC' },
  { month: 'long' },
  { minute: '2-digit', second: '2-digit', fractionalSecondDigits: 2 },
  { hour: 'numeric', timeZoneName: 'long', timeZone: 'europe/berlin' },
];
for (const locale of ['en-US', 'en-GB', 'de', 'fr', 'sv-SE', 'ja']) {
  for (const options of cases) console.log(moments.map((moment) => moment.toLocaleString(locale, options)).join(' | '));
}
const [winter, summer] = moments;
console.log(winter.toLocaleDateString('en-CA'), summer.toLocaleTimeString('en-US'), new Date(Number.NaN).toLocaleString());
const format = Intl.DateTimeFormat('en-US', { hour: 'numeric', minute: 'numeric', timeZoneName: 'longOffset', timeZone: '+05:30' });
console.log(JSON.stringify([format.formatToParts(winter), format.resolvedOptions(), Intl.DateTimeFormat('en').resolvedOptions()]));
try {
  winter.toLocaleString('en', { timeZone: 'Mars/Olympus' });
} catch (error) {
  console.log(`${error}`);
}

console.log(`${winter}`, summer.toTimeString(), summer.getTimezoneOffset());
console.log(new Date(2024, 2, 10, 2, 30).toISOString(), new Date(2024, 10, 3, 1, 30).toISOString(), new Date(2024, 10, 3, 3).toISOString());
process.env.TZ = 'UTC';
console.log(`${winter}`, winter.toLocaleString('en-US'));
