// `format` and `toLocaleString` write the text of `formatToParts`, though plain numbers take a shorter way.
const VALUES = [
  0,
  -0,
  1,
  -1,
  999,
  1000,
  -12345.6785,
  0.0005,
  -0.0004,
  0.9999,
  999999.9995,
  1.005,
  1e-7,
  1e20,
  1e21,
  2 ** 53,
];
const OPTIONS = [
  undefined,
  { maximumFractionDigits: 0 },
  { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  { useGrouping: false },
  { useGrouping: 'min2' },
];
for (const locale of [undefined, 'en', 'de', 'es', 'fr', 'en-IN']) {
  for (const options of OPTIONS) {
    const format = new Intl.NumberFormat(locale, options);
    const texts = VALUES.map((value) => value.toLocaleString(locale, options));
    const joined = (value) =>
      format
        .formatToParts(value)
        .map((part) => part.value)
        .join('');
    const agrees = VALUES.every(
      (value, i) => texts[i] === joined(value) && texts[i] === format.format(value),
    );
    console.log(agrees, locale ? texts.join(' | ') : '');
  }
}

// What is kept for a call with no arguments follows the time zone.
for (const zone of ['UTC', 'Asia/Tokyo']) {
  process.env.TZ = zone;
  console.log(
    new Date(0).toLocaleTimeString() === new Date(0).toLocaleTimeString(undefined, { timeZone: zone }),
  );
}
