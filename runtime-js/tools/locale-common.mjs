// The tables that belong to no one locale. Which locales and values exist is V8's choice, so `Intl` is asked.

const mapValues = (table, change) =>
  Object.fromEntries(
    Object.entries(table)
      .map(([key, value]) => [key, change(value, key)])
      .filter(([, value]) => value !== undefined),
  );
const byKey = (keys, read) => mapValues(Object.fromEntries(keys.map((key) => [key, key])), read);
const hyphenated = (name) => name?.replaceAll('_', '-');
const withTags = (table) =>
  Object.fromEntries(Object.entries(table).map(([key, it]) => [hyphenated(key), it]));
const slashed = (zone) => zone.replaceAll(':', '/');

function localeTables(icu) {
  const bundles = withTags(byKey(icu.locales(''), (name) => icu.read(name)));
  const plurals = icu.read('plurals');
  const names = [...Object.keys(bundles), ...icu.locales('coll/'), ...Object.keys(plurals.locales)];
  const tags = names.map(hyphenated).flatMap((tag) => [tag, tag.replace(/-[A-Z][a-z]{3}-/, '-')]);
  const candidates = [...new Set(tags)].filter((tag) => /^[a-z]{2,3}(-\w{4})?(-\w{2,3})?$/.test(tag)).sort();
  const available = (Service) =>
    ` ${candidates.filter((tag) => new Service(tag, Service === Intl.DisplayNames ? { type: 'region' } : {}).resolvedOptions().locale === tag).join(' ')} `;
  const services = Object.getOwnPropertyNames(Intl).filter((name) => Intl[name].supportedLocalesOf);
  return {
    locales: {
      bundles: ` ${Object.keys(bundles).join(' ')} `,
      aliases: mapValues(bundles, (bundle) => hyphenated(bundle['%%ALIAS'])),
      parents: mapValues(bundles, (bundle) => hyphenated(bundle['%%Parent'])),
    },
    // For each service, its locales between spaces.
    available: byKey(services, (name) => available(Intl[name])),
  };
}

function pluralTables(icu) {
  const { locales, locales_ordinals, rules } = icu.read('plurals');
  const ranges = icu.read('pluralRanges');
  const withoutSamples = (rule, category) => (category === 'other' ? undefined : rule.split('@')[0].trim());
  return {
    plurals: {
      cardinal: withTags(locales),
      ordinal: withTags(locales_ordinals),
      rules: mapValues(rules, (set) => mapValues(set, withoutSamples)),
    },
    pluralRanges: ranges,
  };
}

function zoneTables(icu) {
  const { metazoneInfo, mapTimezones, primaryZones } = icu.read('metaZones');
  const { Names, Regions } = icu.read('zoneinfo64');
  const aliases = icu.read('timezoneTypes').typeAlias.timezone;
  const canonical = (name) => aliases[name.replaceAll('/', ':')] ?? name;
  const moment = (text) => Date.parse(`${text.replace(' ', 'T')}Z`);
  const period = ([name, from = '1970-01-01 00:00', to = '9999-12-31 23:59']) => [
    name,
    moment(from),
    moment(to),
  ];
  const resolved = (timeZone) => {
    try {
      return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    } catch {
      return undefined;
    }
  };
  const countries = Names.map((name, index) => [name, Regions[index]]).filter(
    ([name, region]) => canonical(name) === name && region !== '001' && name.includes('/'),
  );
  return {
    // By their names in lower case, the zones that `resolvedOptions` calls something else.
    zoneAliases: Object.fromEntries(
      Names.map((name) => [name.toLowerCase(), resolved(name)]).filter(([, to], i) => to && to !== Names[i]),
    ),
    zonesOfRegion: mapValues(
      Object.groupBy(countries, ([, region]) => region),
      (zones) => zones.map(([name]) => name),
    ),
    metazones: {
      periods: Object.fromEntries(
        Object.entries(metazoneInfo).map(([zone, it]) => [slashed(zone), it.map(period)]),
      ),
      references: mapTimezones,
      primaryZones,
    },
  };
}

function collationTable(icu) {
  const tags = icu
    .locales('coll/')
    .map(hyphenated)
    .filter((tag) => /^[a-z]{2,3}(-\w{2,4})*$/.test(tag));
  const resolved = (tag) => new Intl.Collator(tag).resolvedOptions();
  return {
    collations: byKey(tags, (tag) => {
      const own = new Intl.Locale(tag).getCollations().filter((name) => !['emoji', 'eor'].includes(name));
      return own.length > 0 ? own : undefined;
    }),
    upperFirst: tags.filter((tag) => resolved(tag).caseFirst === 'upper'),
    ignoresPunctuation: tags.filter((tag) => resolved(tag).ignorePunctuation),
  };
}

/** The present value of a `-u-` keyword, by its key and its old value. */
function keywordAliases(icu) {
  const { keyMap, typeMap, typeAlias, bcpTypeAlias } = icu.read('keyTypeData');
  const zones = icu.read('timezoneTypes');
  const old = Object.entries(keyMap).flatMap(([name, short]) => {
    const key = short || name;
    const tables =
      key === 'tz'
        ? [zones.typeMap.timezone, zones.typeAlias.timezone, zones.bcpTypeAlias.tz]
        : [typeMap[name], typeAlias[name], bcpTypeAlias[key]];
    return tables
      .flatMap((table) => Object.keys(table ?? {}))
      .map((value) => `${key}-${value.toLowerCase()}`);
  });
  return byKey(
    old.filter((keyword) => /^[a-z]{2}(-[a-z\d]{3,8})+$/.test(keyword)),
    (keyword) => {
      const present = Intl.getCanonicalLocales(`und-u-${keyword}`)[0].slice('und-u-'.length);
      return present === keyword ? undefined : present.slice('ca-'.length);
    },
  );
}

export function commonTables(icu) {
  const { calendarData, calendarPreferenceData, timeData, weekData } = icu.read('supplementalData');
  const { locales, rules } = icu.read('dayPeriods');
  const systems = icu.read('numberingSystems').numberingSystems;
  return {
    ...localeTables(icu),
    ...pluralTables(icu),
    ...zoneTables(icu),
    collation: collationTable(icu),
    keywordAliases: keywordAliases(icu),
    values: byKey(
      ['calendar', 'collation', 'currency', 'numberingSystem', 'timeZone', 'unit'],
      Intl.supportedValuesOf,
    ),
    digits: mapValues(systems, ({ algorithmic, desc }) => (algorithmic ? undefined : desc)),
    currencyDigits: mapValues(icu.read('curr/supplementalData').CurrencyMeta, ([digits]) =>
      digits === 2 ? undefined : digits,
    ),
    currencyOfRegion: mapValues(icu.read('curr/supplementalData').CurrencyMap, ([present]) => present.id),
    calendars: calendarPreferenceData,
    hourLetters: withTags(mapValues(timeData, ({ preferred }) => preferred)),
    weeks: weekData,
    dayPeriods: { locales: withTags(locales), rules: byKey(Object.values(locales), (set) => rules[set]) },
    japaneseEras: mapValues(calendarData.japanese.eras, ({ start }) => start),
  };
}
