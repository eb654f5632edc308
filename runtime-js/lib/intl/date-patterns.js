// Chooses the pattern for a set of date and time options.
//
// A locale's patterns are keyed by a letter for each field: `-` absent, `n` numeric, `2` two digits,
// `s` short, `l` long. The fields are weekday, era, year, month and day for a date, and hour, minute,
// second and zone for a time. A zone has `o` for the styles that give an offset or a generic name, where
// those have a pattern of their own. `{month}` is a number, `{month:2}` has two digits, and `{month:@3}` is a
// name from the locale's list 3.

import { symbolOf } from './numbering.js';

const LETTERS = { numeric: 'n', '2-digit': '2', narrow: 's', short: 's', long: 'l', undefined: '-' };

const restyle = (pattern, field, style) =>
  pattern.replace(new RegExp(`\\{${field}(:[^}]*)?\\}`), `{${field}:${style}}`);

/** The pattern of the date, and that which joins it to a time. */
function datePattern({ dates }, { dateStyle, weekday, era, year, month, day }) {
  const key =
    dateStyle ??
    LETTERS[weekday] + (era && year ? 's' : '-') + (year ? 'n' : '-') + LETTERS[month] + LETTERS[day];
  let [pattern, joiner = '{date}, {time}'] = [dates[key]].flat();
  if (year === '2-digit') pattern = restyle(pattern, 'year', '2');
  if (weekday === 'narrow') pattern = restyle(pattern, 'weekday', 'narrow');
  if (month === 'narrow' && pattern.includes('{month:@')) pattern = restyle(pattern, 'month', 'narrow');
  if (era && !year) pattern = pattern ? `${pattern} {era:narrow}` : '{era:narrow}';
  if (era && (era !== 'short' || !year)) pattern = restyle(pattern, 'era', era === 'narrow' ? era : 'long');
  return [pattern, joiner];
}

const ISO_STYLES = {
  full: { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  long: { year: 'numeric', month: 'long', day: 'numeric' },
  medium: { year: 'numeric', month: 'short', day: 'numeric' },
  short: { year: 'numeric', month: 'numeric', day: 'numeric' },
};

/** As `datePattern`, for the ISO calendar: in every locale, the fields go from the largest to the smallest. */
function isoDatePattern(data, settings) {
  const fields = ISO_STYLES[settings.dateStyle] ?? settings;
  const present = ['year', 'month', 'day'].filter((name) => fields[name]);
  const isNumeric = present.length > 1 && 'n2'.includes(LETTERS[fields.month]);
  const alone = (name) => /\{[^}]*\}/.exec(datePattern(data, { [name]: fields[name] })[0])[0];
  const date = present.map((name) => (isNumeric && name !== 'year' ? `{${name}:2}` : alone(name)));
  const pattern = [date.join(isNumeric ? '-' : ' '), fields.weekday && alone('weekday')]
    .filter(Boolean)
    .join(', ');
  return [pattern || undefined, datePattern(data, settings)[1]];
}

function timePattern(
  { times, symbols },
  {
    numberingSystem,
    timeStyle,
    hourCycle,
    dayPeriod,
    hour,
    minute,
    second,
    fractionalSecondDigits,
    timeZoneName,
  },
) {
  const key = timeStyle ?? LETTERS[hour] + LETTERS[minute] + LETTERS[second] + (timeZoneName ? 's' : '-');
  const patterns = times[hourCycle === 'h11' || hourCycle === 'h12' ? 12 : 24];
  const isSpecific = timeZoneName === undefined || timeZoneName === 'short' || timeZoneName === 'long';
  let pattern = (isSpecific ? undefined : patterns[key.replace(/s$/, 'o')]) ?? patterns[key];
  if (fractionalSecondDigits) {
    pattern = second
      ? pattern.replace(
          /\{second[^}]*\}/,
          `$&${symbolOf(numberingSystem, 'decimal') ?? symbols.decimal}{fractionalSecond}`,
        )
      : `${pattern ?? ''} {fractionalSecond}`.trim();
  }
  if (dayPeriod) pattern = restyle(pattern ?? '{dayPeriod}', 'dayPeriod', dayPeriod).replace('\u202f', ' ');
  return pattern ?? (timeZoneName && '{timeZoneName}');
}

export function choosePattern(data, settings) {
  const [date, joiner] = (settings.calendar === 'iso8601' ? isoDatePattern : datePattern)(data, settings);
  const time = timePattern(data, settings);
  return date && time ? joiner.replace('{date}', date).replace('{time}', time) : (date ?? time);
}
