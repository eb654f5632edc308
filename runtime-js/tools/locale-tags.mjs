// Which locales exist, what regions prefer, and the old spellings of keywords.

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
const regionNames = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const REGIONS = ['001', '150', '419', ...PAIRS.map((pair) => pair.toUpperCase())].filter(
  (region) => regionNames.of(region) && new Intl.Locale('en', { region }).region === region,
);
const LANGUAGES = Intl.DateTimeFormat.supportedLocalesOf(PAIRS);
const OLD_VALUES = {
  ca: 'ethiopic-amete-alem islamicc',
  ks: 'primary tertiary',
  ms: 'imperial',
  tz: `aqams aukns caffs camtr canpg capnt cathu cayzf cet cnckg cnhrb cnkhg cst6cdt cuba eet egypt eire est est5edt factory
    gaza gmt0 hongkong hst iceland iran israel jamaica japan libya met mncoq mst mst7mdt mxstis navajo poland portugal prc
    pst8pdt roc rok turkey uaozh uauzh uct umjon usnavajo wet zulu`,
};

/** Each of `keys` with its value, unless that is the `usual` one. */
const exceptions = (keys, read, usual) =>
  Object.fromEntries(
    keys.map((key) => [key, read(key)]).filter(([key, value]) => `${value}` !== `${usual(key)}`),
  );
const languageOf = (tag) => tag.split('-')[0];
const withRegions = (stems) =>
  stems.flatMap((stem) => [stem, ...REGIONS.map((region) => `${stem}-${region}`)]);

/** The tags with a script or a region that a kind of service resolves to, for the languages of `locales`. */
export function availableTags(locales) {
  const stems = [...new Set(locales.map(languageOf)), 'no', 'zh-Hans', 'zh-Hant'];
  const tags = withRegions(stems).filter((tag) => tag.includes('-'));
  const of = (Service) => tags.filter((tag) => new Service(tag).resolvedOptions().locale === tag);
  return { format: of(Intl.NumberFormat), collation: of(Intl.Collator), plural: of(Intl.PluralRules) };
}

export function numberingData(formatTags) {
  const describe = (numberingSystem) => {
    const format = (options) => new Intl.NumberFormat('en', { numberingSystem, ...options });
    const digits = Array.from({ length: 10 }, (_, digit) => format().format(digit)).join('');
    if (!numberingSystem.startsWith('arab')) return { digits };
    // A symbol comes with the marks of direction around it.
    const around = (value, options) =>
      format(options)
        .format(value)
        .replace(/\p{Nd}/gu, '');
    const symbols = {
      group: around(1000),
      decimal: around(1.5),
      minusSign: around(-1),
      plusSign: around(1, { signDisplay: 'always' }),
      percentSign: around(1, { style: 'percent' }),
      exponentSeparator: around(1, { notation: 'scientific' }),
    };
    return { digits, symbols };
  };
  return {
    systems: Object.fromEntries(
      Intl.supportedValuesOf('numberingSystem').map((name) => [name, describe(name)]),
    ),
    defaults: exceptions(
      formatTags,
      (tag) => new Intl.NumberFormat(tag).resolvedOptions().numberingSystem,
      () => 'latn',
    ),
  };
}

/** What the methods of `Intl.Locale` tell. Where a table lacks a key, the world's (001) or the root's (und) holds. */
export function preferences(formatTags) {
  const table = (keys, general, read) => ({
    [general]: read(general),
    ...exceptions(keys, read, () => read(general)),
  });
  const byRegion = (read) => table(REGIONS, '001', (region) => read(new Intl.Locale(`und-${region}`)));
  const hourCycle = (tag) => new Intl.Locale(tag).getHourCycles()[0];
  const numberingSystem = (tag) => new Intl.Locale(tag).getNumberingSystems()[0];
  return {
    calendars: byRegion((locale) => locale.getCalendars()),
    firstDay: byRegion((locale) => locale.getWeekInfo().firstDay),
    weekend: byRegion((locale) => locale.getWeekInfo().weekend),
    hourCycle: {
      ...table(REGIONS, '001', (region) => hourCycle(`de-${region}`)),
      ...exceptions(
        formatTags.filter((tag) => /^[a-z]+-[A-Z\d]+$/.test(tag)),
        hourCycle,
        (tag) => hourCycle(`de-${tag.split('-')[1]}`),
      ),
    },
    numberingSystem: table([...LANGUAGES, ...formatTags], 'und', numberingSystem),
    timeZones: exceptions(
      REGIONS.filter((region) => !/\d/.test(region)),
      (region) => new Intl.Locale(`und-${region}`).getTimeZones(),
      () => [],
    ),
  };
}

export function collationData() {
  const resolved = (language, options) => new Intl.Collator(language, options).resolvedOptions();
  const own = (language) =>
    new Intl.Locale(language).getCollations().filter((collation) => !['emoji', 'eor'].includes(collation));
  return {
    collations: exceptions(LANGUAGES, own, () => []),
    upperFirst: LANGUAGES.filter((language) => resolved(language).caseFirst === 'upper'),
    ignoresPunctuation: LANGUAGES.filter((language) => resolved(language).ignorePunctuation),
  };
}

/** The present value of a `-u-` keyword, by its key and its old value. */
export function keywordAliases() {
  const keywords = Object.entries(OLD_VALUES).flatMap(([key, values]) =>
    values.split(/\s+/).map((value) => `${key}-${value}`),
  );
  return exceptions(
    keywords,
    (keyword) => Intl.getCanonicalLocales(`und-u-${keyword}`)[0].slice('und-u-ca-'.length),
    (keyword) => keyword.slice('ca-'.length),
  );
}
