// Options that change the digits, the calendar, the order and the wording.
process.env.TZ = 'UTC';
const date = new Date(Date.UTC(2024, 6, 4, 12, 6, 7, 89));

for (const locale of ['en-u-nu-deva', 'de-u-nu-thai', 'en-u-nu-arabext', 'en-u-nu-roman', 'ar-EG']) {
  console.log((-1234.5).toLocaleString(locale), (0.5).toLocaleString(locale, { style: 'percent' }));
  console.log(date.toLocaleDateString(locale), new Intl.RelativeTimeFormat(locale).format(12, 'day'));
}
console.log(new Intl.NumberFormat('en-u-nu-thai', { numberingSystem: 'arab' }).formatToParts(-1.5));

for (const locale of ['en-IE', 'en-SG', 'en-ZA', 'es-CO', 'es-US', 'fr-CH', 'nl-BE', 'zh-HK']) {
  console.log(date.toLocaleString(locale), (-1234.5).toLocaleString(locale, { style: 'currency', currency: 'EUR' }));
}

console.log(date.toLocaleString('en', { calendar: 'iso8601' }), date.toLocaleString('en', { calendar: 'unheard' }));
console.log(date.toLocaleString('de-u-ca-iso8601', { month: 'numeric', day: 'numeric' }));
console.log(new Date(-8.64e15).toLocaleString('en', { timeZone: 'America/New_York' }));
for (const dayPeriod of ['narrow', 'short', 'long']) {
  console.log(date.toLocaleString('en', { dayPeriod, hour: 'numeric' }));
  console.log(date.toLocaleString('fr', { dayPeriod, hour: 'numeric', minute: 'numeric', hour12: true }));
}

for (const [locale, options, words] of [
  ['de', { usage: 'search' }, ['Ä', 'AF', 'AD']],
  ['de', { collation: 'phonebk' }, ['Ä', 'AF', 'AD']],
  ['en', { collation: 'phonebk' }, ['Ä', 'AF', 'AD']],
  ['zh', { collation: 'stroke' }, [...'中一阿波']],
  ['da', {}, ['a', 'A']],
  ['th', {}, ['a', '-b']],
  ['th', { ignorePunctuation: false }, ['a', '-b']],
]) {
  const collator = new Intl.Collator(locale, options);
  console.log(words.sort(collator.compare), Object.values(collator.resolvedOptions()).join());
}

console.log(new Intl.ListFormat('es').format(['padres', 'hijos']), new Intl.ListFormat('es').format(['agua', 'hielo']));
console.log(new Intl.ListFormat('es', { type: 'disjunction' }).format(['siete', 'ocho']));
for (const [type, code] of [['region', 'US'], ['language', 'en-GB'], ['dateTimeField', 'year']]) {
  console.log(['long', 'short', 'narrow'].map((style) => new Intl.DisplayNames('en', { type, style }).of(code)));
}

console.log(escape('Μάιος ή άλλο café'.toLocaleUpperCase('el')), escape('i\u0307\u0300'.toLocaleUpperCase('lt')));
console.log(escape('ÌJ\u0301'.toLocaleLowerCase('lt')), escape('I\u0323\u0307I'.toLocaleLowerCase('tr')));
