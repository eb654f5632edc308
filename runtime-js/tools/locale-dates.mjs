// How a locale writes dates and times. See lib/intl/date-patterns.js for the keys and placeholders.

const SAMPLE = Date.UTC(2007, 0, 7, 4, 5, 6);
const DAY = 86400000;
/** Moments that run through every name of a field. */
const CYCLES = {
  month: Array.from({ length: 12 }, (_, month) => Date.UTC(2007, month, 7)),
  weekday: Array.from({ length: 7 }, (_, day) => SAMPLE + day * DAY),
  era: [Date.UTC(-500, 0, 7), SAMPLE],
  dayPeriod: Array.from({ length: 24 }, (_, hour) => Date.UTC(2007, 0, 7, hour)),
};
const STYLES = ['full', 'long', 'medium', 'short'];
const LETTERS = { numeric: 'n', '2-digit': '2', short: 's', long: 'l', undefined: '-' };

const combinations = (choices) =>
  Object.entries(choices).reduce(
    (all, [name, values]) => all.flatMap((partial) => values.map((value) => ({ ...partial, [name]: value }))),
    [{}],
  );
const keyOf = (options) =>
  Object.values(options)
    .map((value) => LETTERS[value])
    .join('');
const partValue = (parts, type) => parts.find((part) => part.type === type)?.value;

export function dateData(locale) {
  const formatter = (options) =>
    new Intl.DateTimeFormat(locale, {
      timeZone: 'UTC',
      calendar: 'gregory',
      numberingSystem: 'latn',
      ...options,
    });
  const names = [];
  const namesOf = (format, type) =>
    CYCLES[type].map((moment) => partValue(format.formatToParts(moment), type));

  function pattern(options) {
    const format = formatter(options);
    const piece = ({ type, value }) => {
      if (type === 'literal') return value;
      if (type === 'timeZoneName') return '{timeZoneName}';
      if (/^\d+$/.test(value)) return value.length === 2 ? `{${type}:2}` : `{${type}}`;
      const list = namesOf(format, type).join('|');
      if (!names.includes(list)) names.push(list);
      return `{${type}:@${names.indexOf(list)}}`;
    };
    return format.formatToParts(SAMPLE).map(piece).join('');
  }

  /** A date's pattern, and then how it joins a time, if not with a comma. */
  function datePattern(options, time) {
    const date = pattern(options);
    const joined = pattern({ ...options, ...time })
      .replace(pattern(time), '{time}')
      .replace(date, '{date}');
    return joined.includes('{time}') && joined !== '{date}, {time}' ? [date, joined] : date;
  }

  const dates = {};
  const dateFields = {
    weekday: [undefined, 'short', 'long'],
    era: [undefined, 'short'],
    year: [undefined, 'numeric'],
    month: [undefined, 'numeric', '2-digit', 'short', 'long'],
    day: [undefined, 'numeric', '2-digit'],
  };
  for (const options of combinations(dateFields).slice(1)) {
    if (!options.era || options.year)
      dates[keyOf(options)] = datePattern(options, { hour: 'numeric', minute: 'numeric', second: 'numeric' });
  }
  for (const dateStyle of STYLES) dates[dateStyle] = datePattern({ dateStyle }, { timeStyle: 'medium' });

  const times = { 12: {}, 24: {} };
  const timeFields = {
    hour: [undefined, 'numeric', '2-digit'],
    minute: [undefined, 'numeric', '2-digit'],
    second: [undefined, 'numeric', '2-digit'],
    timeZoneName: [undefined, 'short'],
  };
  for (const [clock, hourCycle] of [
    [12, 'h12'],
    [24, 'h23'],
  ]) {
    for (const options of combinations(timeFields).slice(2)) {
      const key = keyOf(options);
      times[clock][key] = pattern({ ...options, hourCycle });
      if (!options.timeZoneName) continue;
      const withOffset = pattern({ ...options, timeZoneName: 'shortOffset', hourCycle });
      if (withOffset !== times[clock][key]) times[clock][key.replace(/s$/, 'o')] = withOffset;
    }
    for (const timeStyle of STYLES) times[clock][timeStyle] = pattern({ timeStyle, hourCycle });
  }

  const periods = (dayPeriod) =>
    namesOf(formatter({ dayPeriod, hour: 'numeric', hour12: true }), 'dayPeriod').join('|');

  return {
    hourCycle: formatter({ hour: 'numeric' }).resolvedOptions().hourCycle,
    dates,
    times,
    dateNames: names,
    otherDateNames: {
      'month narrow': namesOf(formatter({ month: 'narrow' }), 'month').join('|'),
      'weekday narrow': namesOf(formatter({ weekday: 'narrow' }), 'weekday').join('|'),
      'era narrow': namesOf(formatter({ era: 'narrow' }), 'era').join('|'),
      'era long': namesOf(formatter({ era: 'long' }), 'era').join('|'),
      'dayPeriod narrow': periods('narrow'),
      'dayPeriod short': periods('short'),
      'dayPeriod long': periods('long'),
    },
  };
}
