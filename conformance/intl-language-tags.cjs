// Language tags: their syntax, their canonical form, and the locale that each leads to.
process.env.TZ = 'UTC';

function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

const tags = `default GENERIC-latn-us posix-u-ca-islamicc en-t-english-us english-t-qaa qaa-t-english iw sh-Cyrl art-lojban
  en-u-kn-yes-ca-gregory en-u-attr-tz-cnckg-ms-imperial de-1996-1901 en-z-zz-u-kn-a-aa-x-u-kn-yes und-t-und-m0-names
  root abcdefghi en_US en- en--US x-private i-klingon en-u en-u-ca-u-nu de-1996-1996 default-u en-é`;
for (const tag of tags.split(/\s+/)) console.log(tag, attempt(() => Intl.getCanonicalLocales(tag)[0]));

// Programs pass such words to mean the default locale.
for (const tag of ['default', 'generic']) {
  console.log(Intl.Collator(tag).compare('a', 'b'), Intl.NumberFormat.supportedLocalesOf(tag));
  console.log((1234.5).toLocaleString([tag, 'de']), 'i'.toLocaleUpperCase(tag));
  console.log(new Date(0).toLocaleString(tag, { month: 'long' }) === new Date(0).toLocaleString([], { month: 'long' }));
}

for (const tag of ['de-DE', 'de-US', 'en-GB-fonipa', 'zh-Hant-TW', 'pt-PT', 'en-u-nu-thai-hc-h23-kn-co-phonebk']) {
  const services = [Intl.DateTimeFormat, Intl.NumberFormat, Intl.Collator, Intl.PluralRules, Intl.ListFormat];
  console.log(services.map((Service) => new Service(tag).resolvedOptions().locale).join(' '));
}

for (const [tag, options] of [
  ['default', { region: 'us' }],
  ['pt-u-attr-ca-gregory-x-mine', { numeric: true, calendar: 'islamicc', firstDayOfWeek: 0 }],
  ['en', { language: 'fr-Latn' }],
  ['en', { script: 'ab' }],
  ['und'],
  ['jbo'],
]) {
  console.log(attempt(() => `${new Intl.Locale(tag, options)} ${new Intl.Locale(tag, options).maximize()}`));
}

for (const tag of ['en-US', 'de-AT', 'ar-EG', 'fr-CA', 'th', 'zh', 'en-u-fw-wed-rg-gbzzzz']) {
  const locale = new Intl.Locale(tag);
  const kinds = ['Calendars', 'Collations', 'HourCycles', 'NumberingSystems', 'TextInfo', 'WeekInfo'];
  console.log(tag, JSON.stringify(kinds.map((kind) => locale[`get${kind}`]())), locale.getTimeZones()?.[0]);
}
