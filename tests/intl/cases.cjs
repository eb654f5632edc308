// The sweeps. Each is a function from a source of choices to one case: a description, and what to run.

const NAMED = ['long', 'short', 'narrow'];
const NUMERIC = ['numeric', '2-digit'];
const HOUR_CYCLES = ['h11', 'h12', 'h23', 'h24'];
const STYLES = ['full', 'long', 'medium', 'short'];
const words = (text) => text.trim().split(/\s+/);

const ZONE_NAMES = words('short long shortOffset longOffset shortGeneric longGeneric');
const ZONES = words(
  'UTC America/New_York America/Los_Angeles Europe/London Europe/Berlin Asia/Kolkata Asia/Tokyo Australia/Sydney America/Sao_Paulo',
);
const CURRENCIES = words('USD EUR GBP JPY INR CHF BRL CNY KRW CAD SEK KWD');
const NUMBERS = [
  0,
  -0,
  1,
  -1,
  2,
  3,
  5,
  11,
  21,
  0.5,
  1.5,
  -12.345,
  0.00012,
  999.9996,
  1000,
  1234.5,
  -12345.678,
  999999,
  1e6,
  2.5e6,
  1234567890,
  1e15,
  1e21,
  NaN,
  -Infinity,
];
const DURATION_UNITS = words(
  'years months weeks days hours minutes seconds milliseconds microseconds nanoseconds',
);
// Node leaves out the names of months in ISO 8601.
const CALENDARS = Intl.supportedValuesOf('calendar').filter((name) => name !== 'iso8601');
const GAPS = [0, 1e3, 6e4, 36e5, 8 * 36e5, 864e5, 5 * 864e5, 40 * 864e5, 400 * 864e5];
const TEXTS = [
  "Hello, world! It costs $3.50, e.g. at 10:30. Can't stop; snake_case _ x2 4th.",
  'Dr. No left… “Why?” she asked.\r\nNext line',
  '👨‍👩‍👧 🇩🇪🇫🇷 é 👍🏽',
  '今日は天気がいいです。東京タワーに行きます。',
  '我们今天去北京大学。',
  'สวัสดีครับ ยินดีต้อนรับ',
  'नमस्ते दुनिया। क्षत्रिय',
  'مرحبا بالعالم؟ نعم',
  '안녕하세요 세계',
  'Τι κάνεις; Καλά.',
  'a@b.c http://x.y/z 1,000.5',
];
const NAMES = words(
  'a A ä Ä z Z å ö o ø ch cz h i ı İ ñ n ll ß ss é e co-op coop a10 a2 _a 阿 中 八 あ ア 가 я ё е ا ก',
);

const DATES = [
  {},
  { year: 'numeric', month: 'long', day: 'numeric' },
  { year: 'numeric', month: 'short', day: 'numeric' },
  { year: 'numeric', month: '2-digit', day: '2-digit' },
  { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  { weekday: 'short', month: 'short', day: 'numeric' },
  { month: 'long', year: 'numeric' },
  { month: 'short', day: 'numeric' },
  { month: 'long' },
  { weekday: 'long' },
];
const TIMES = [
  {},
  {},
  { hour: 'numeric', minute: 'numeric' },
  { hour: '2-digit', minute: '2-digit' },
  { hour: '2-digit', minute: '2-digit', second: '2-digit' },
  { hour: 'numeric', minute: '2-digit', timeZoneName: 'short' },
  { hour: 'numeric' },
];

function usualDateOptions({ pick, maybe }) {
  const shown = pick([0, 0, 1])
    ? { dateStyle: maybe(STYLES, 0.7), timeStyle: maybe(STYLES, 0.6) }
    : { ...pick(DATES), ...pick(TIMES) };
  return { ...shown, hour12: maybe([true, false], 0.25), timeZone: pick(ZONES) };
}

const anyDateOptions = ({ pick, maybe }) => ({
  weekday: maybe(NAMED),
  era: maybe(NAMED, 0.15),
  year: maybe(NUMERIC, 0.5),
  month: maybe([...NUMERIC, ...NAMED], 0.6),
  day: maybe(NUMERIC, 0.5),
  dayPeriod: maybe(NAMED, 0.1),
  hour: maybe(NUMERIC, 0.5),
  minute: maybe(NUMERIC, 0.4),
  second: maybe(NUMERIC),
  fractionalSecondDigits: maybe([1, 2, 3], 0.1),
  timeZoneName: maybe(ZONE_NAMES, 0.2),
  hourCycle: maybe(HOUR_CYCLES, 0.2),
  numberingSystem: maybe(['arab', 'deva', 'latn', 'hanidec'], 0.1),
  timeZone: pick(ZONES),
});

function numberOptions({ pick, maybe }) {
  const unit = () => pick(Intl.supportedValuesOf('unit'));
  const style = pick([
    {},
    { style: 'percent' },
    { style: 'currency', currency: pick(CURRENCIES) },
    {
      style: 'currency',
      currency: pick(pick([CURRENCIES, Intl.supportedValuesOf('currency')])),
      currencyDisplay: pick(['symbol', 'code', 'name', 'narrowSymbol']),
      currencySign: maybe(['accounting']),
    },
    {
      style: 'unit',
      unit: pick([unit(), unit(), 'kilometer-per-hour', `${unit()}-per-${unit()}`]),
      unitDisplay: pick(NAMED),
    },
  ]);
  return {
    ...style,
    notation: maybe(['compact', 'compact', 'compact', 'scientific', 'engineering']),
    compactDisplay: maybe(['long'], 0.4),
    signDisplay: maybe(['always', 'never', 'exceptZero', 'negative'], 0.2),
    useGrouping: maybe([false, 'always', 'min2'], 0.1),
    numberingSystem: maybe(['arab', 'arabext', 'deva', 'latn', 'thai'], 0.1),
    roundingMode: maybe(['ceil', 'floor', 'halfEven', 'trunc'], 0.1),
    ...maybe([
      { maximumFractionDigits: 1 },
      { minimumFractionDigits: 2 },
      { maximumSignificantDigits: 3 },
      { minimumIntegerDigits: 3 },
    ]),
  };
}

const time = ({ random }, from = 1975, to = 2035) =>
  Math.floor((from - 1970 + random() * (to - from)) * 31_556_952_000);
const calendarOptions = (choose) => ({ ...usualDateOptions(choose), calendar: choose.pick(CALENDARS) });

/** A case of a service: its options, and a method with its arguments. */
const formatted = (service, options, ...args) => ({
  service,
  options,
  methods: ['format', 'formatToParts'],
  args,
});
const ranged = (service, options, ...args) => ({
  service,
  options,
  methods: ['formatRange', 'formatRangeToParts'],
  args,
});

function dateRange(choose, options) {
  const start = time(choose);
  return ranged('DateTimeFormat', options, start, start + choose.pick(GAPS));
}

const CODES = {
  language: words(
    'en de fr ja zh-Hant zh-Hans-CN en-US en-GB pt-BR es-419 sr-Latn-RS de-CH-1996 nl-BE fr-SN tlh xx xx-US en-XY',
  ),
  region: words('US GB DE JP CI HK 419 001 XY'),
  script: words('Latn Cyrl Hans Arab Qaaa'),
  currency: [...CURRENCIES, 'XYZ'],
  calendar: words('gregory buddhist islamic-civil ethioaa roc unknown'),
  dateTimeField: words(
    'era year quarter month weekOfYear weekday day dayPeriod hour minute second timeZoneName',
  ),
};

module.exports = {
  dates: (choose) => formatted('DateTimeFormat', usualDateOptions(choose), time(choose)),
  'date-methods': (choose) => ({
    service: 'Locale',
    args: [
      choose.pick(['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']),
      {
        ...choose.maybe(DATES),
        ...choose.maybe(
          [{ hour12: true }, { hour12: false }, ...HOUR_CYCLES.map((hourCycle) => ({ hourCycle }))],
          0.6,
        ),
        timeZone: 'UTC',
      },
      choose.pick([0, 12 * 36e5, time(choose)]),
    ],
    use: (locale, method, options, moment) => new Date(moment)[method](`${locale}`, options),
  }),
  'date-fields': (choose) => formatted('DateTimeFormat', anyDateOptions(choose), time(choose)),
  'date-ranges': (choose) => dateRange(choose, usualDateOptions(choose)),
  'date-field-ranges': (choose) => dateRange(choose, anyDateOptions(choose)),
  calendars: (choose) => formatted('DateTimeFormat', calendarOptions(choose), time(choose, 1900, 2100)),
  'calendar-fields': (choose) =>
    formatted(
      'DateTimeFormat',
      { ...anyDateOptions(choose), calendar: choose.pick(CALENDARS) },
      time(choose, 1500, 2300),
    ),
  'calendar-ranges': (choose) => dateRange(choose, calendarOptions(choose)),
  zones: (choose) =>
    formatted(
      'DateTimeFormat',
      {
        hour: 'numeric',
        timeZone: choose.pick(Intl.supportedValuesOf('timeZone')),
        timeZoneName: choose.pick(ZONE_NAMES),
      },
      time(choose, 1965, 2026),
    ),
  numbers: (choose) => formatted('NumberFormat', numberOptions(choose), choose.pick(NUMBERS)),
  'number-ranges': (choose) =>
    ranged('NumberFormat', numberOptions(choose), choose.pick(NUMBERS), choose.pick(NUMBERS)),
  'relative-times': ({ pick }) =>
    formatted(
      'RelativeTimeFormat',
      { style: pick(NAMED), numeric: pick(['auto', 'always']) },
      pick([0, -0, 1, -1, 2, -2, 3, -5, 21, 1.5, 1.001, -1234]),
      pick(words('second minutes hour day days week month quarter year')),
    ),
  lists: ({ pick }) =>
    formatted(
      'ListFormat',
      { style: pick(NAMED), type: pick(['conjunction', 'disjunction', 'unit']) },
      Array.from({ length: pick([0, 1, 2, 3, 4, 5]) }, () => pick(words('a isla ocho hielo שלום 11'))),
    ),
  durations({ pick, maybe }) {
    const sign = pick([1, 1, 1, -1]);
    const amounts = DURATION_UNITS.map((unit) => [
      unit,
      maybe([0, sign, 2 * sign, 5 * sign, 45 * sign, 1234 * sign], 0.4),
    ]);
    const options = {
      style: pick([...NAMED, 'digital']),
      fractionalDigits: maybe([0, 2, 9], 0.2),
      [pick(DURATION_UNITS.slice(3))]: maybe([...NAMED, ...NUMERIC]),
      [`${pick(DURATION_UNITS)}Display`]: maybe(['auto', 'always']),
    };
    return formatted('DurationFormat', options, {
      ...Object.fromEntries(amounts),
      minutes: pick([0, 7 * sign]),
    });
  },
  plurals: ({ pick, maybe }) => ({
    service: 'PluralRules',
    options: { type: maybe(['ordinal']), minimumFractionDigits: maybe([1], 0.1) },
    methods: ['select', 'selectRange'],
    args: [pick(NUMBERS), pick(NUMBERS)],
  }),
  names({ pick, maybe }) {
    const type = pick(['language', 'region', ...Object.keys(CODES)]);
    const options = {
      type,
      style: maybe(NAMED),
      fallback: maybe(['none']),
      languageDisplay: maybe(['standard']),
    };
    return { service: 'DisplayNames', options, methods: ['of'], args: [pick(CODES[type])] };
  },
  collation: ({ maybe }) => ({
    service: 'Collator',
    options: {
      sensitivity: maybe(['base', 'accent', 'case']),
      numeric: maybe([true]),
      caseFirst: maybe(['upper', 'lower'], 0.2),
      ignorePunctuation: maybe([true], 0.1),
      collation: maybe(['phonebk', 'pinyin', 'stroke', 'trad', 'emoji'], 0.1),
    },
    use: (collator) => NAMES.toSorted(collator.compare).join(' '),
  }),
  segments: ({ pick }) => ({
    service: 'Segmenter',
    options: { granularity: pick(['grapheme', 'word', 'sentence']) },
    args: [pick(TEXTS)],
    use: (segmenter, text) =>
      Array.from(segmenter.segment(text), (part) => part.segment + (part.isWordLike ? '*' : '')).join('|'),
  }),
  locales: () => ({
    service: 'Locale',
    methods: words(
      'maximize minimize getCalendars getCollations getHourCycles getNumberingSystems getTextInfo getTimeZones getWeekInfo',
    ),
  }),
};
