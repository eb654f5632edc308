// Packages test these to learn whether `Intl` exists, and how recent its data is.
const { cldr, icu, tz, unicode } = process.versions;

console.log([cldr, icu, unicode].map((version) => /^\d+\.\d+$/.test(version)));
console.log(/^\d{4}[a-z]$/.test(tz));
// U+A7CE came with Unicode 17.
console.log(Number.parseInt(unicode, 10) >= 17 === /\p{Lu}/u.test('\ua7ce'));
