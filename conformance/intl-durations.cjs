// Intl.DurationFormat.
const durations = [{ hours: 1, minutes: 2, seconds: 3 }, { years: -1, days: -20 }, { days: 2, seconds: 5, milliseconds: 1250 }, { seconds: 0 }];
for (const locale of ['en', 'de', 'fi', 'ar-EG', 'zh']) {
  for (const style of ['long', 'short', 'narrow', 'digital']) {
    const format = new Intl.DurationFormat(locale, { style });
    console.log(durations.map((duration) => format.format(duration)).join(' | '));
  }
}
const format = new Intl.DurationFormat('en', { minutes: 'numeric', fractionalDigits: 2 });
console.log(JSON.stringify([format.resolvedOptions(), format.formatToParts({ hours: 1, minutes: 2, milliseconds: 999 })]));
for (const bad of [{}, 1, 'PT1H', { hours: 1.5 }, { hours: 1, days: -1 }, { years: 2 ** 32 }]) {
  try {
    format.format(bad);
  } catch (error) {
    console.log(error.name);
  }
}
