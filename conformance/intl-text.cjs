// Plurals, lists, relative times, collation, segmentation and locale tags.
const show = (...values) => console.log(JSON.stringify(values));
const select = (locale, options) => [0, 1, 2, 3, 5, 11, 22, 1.5].map((count) => new Intl.PluralRules(locale, options).select(count));
show(select('en'), select('en', { type: 'ordinal' }), select('ru'), select('ar'), select('en', { minimumFractionDigits: 1 }));

const items = ['a', 'b', 'c', 'd'];
for (const list of [new Intl.ListFormat('en'), new Intl.ListFormat('en-GB', { type: 'disjunction' }), new Intl.ListFormat('de')]) {
  show([0, 1, 2, 3, 4].map((count) => list.format(items.slice(0, count))));
}
for (const relative of [new Intl.RelativeTimeFormat('en'), new Intl.RelativeTimeFormat('fr', { numeric: 'auto', style: 'short' })]) {
  show([-2, -1, 0, 1, 1500].map((count) => relative.format(count, 'days')), relative.formatToParts(-1.5, 'hour'));
}

const words = ['z', 'a10', 'Ä', 'a2', 'B', 'b', 'é', 'e', '_x'];
const sorted = (...args) => words.toSorted(new Intl.Collator(...args).compare).join(' ');
show(words.toSorted((a, b) => a.localeCompare(b)).join(' '), sorted('sv'), sorted('en', { numeric: true, caseFirst: 'upper' }));
show('é'.localeCompare('E', 'en', { sensitivity: 'base' }), 'é'.localeCompare('e\u0301'), 'i'.toLocaleUpperCase('tr'), 'I'.toLocaleLowerCase());

const segments = (text, granularity) => Array.from(new Intl.Segmenter('en', { granularity }).segment(text), (part) => (part.isWordLike ? `[${part.segment}]` : part.segment));
show(segments('e\u0301👩‍👩‍👧🇫🇷'), segments("It's 3.5, ok", 'word'), segments('One. Two? Three', 'sentence'), segments(''));
show(new Intl.Segmenter().segment('a😀b').containing(2));

const locale = new Intl.Locale('zh-tw-u-kn', { hourCycle: 'h23' });
show(`${locale}`, `${locale.maximize()}`, locale.region, locale.numeric, Intl.getCanonicalLocales(['EN-us', 'en-US', 'iw']));
show(Intl.NumberFormat.supportedLocalesOf(['xx', 'de-DE']), new Intl.DisplayNames('en', { type: 'region' }).of('DE'), new Intl.DisplayNames('en', { type: 'language' }).of('fr-CA'));
