// The toLocale… methods remember their formats, which must not outlast what they were made from.
const options = { maximumFractionDigits: 1 };
const locales = ['de'];
console.log((1.256).toLocaleString(locales, options));
options.maximumFractionDigits = 2;
console.log((1.256).toLocaleString(locales, options));
locales[0] = 'en';
console.log((1.256).toLocaleString(locales, options), (1.256).toLocaleString(locales, Object.create(options)));
console.log([false, 'false'].map((useGrouping) => (12345).toLocaleString('en', { useGrouping })));
console.log([{}, Object.defineProperty({}, 'numeric', { value: true })].map((order) => 'a10'.localeCompare('a2', 'en', order)));

for (const zone of ['UTC', 'Asia/Tokyo', 'America/New_York']) {
  process.env.TZ = zone;
  console.log(new Date(0).toLocaleString(), new Date(0).toLocaleTimeString('de', { timeZoneName: 'long' }));
}
console.log(['h11', 'h12', 'h23', 'h24'].map((hourCycle) => new Date(0).toLocaleTimeString('ja', { hourCycle, timeZone: 'UTC' })));

// Old libraries make their formats in this way.
const inheriting = Object.create(Intl.NumberFormat.prototype);
console.log(Intl.NumberFormat.call(inheriting, 'de') === inheriting, inheriting.format(1234.5));
