// Chooses the pattern for a set of date and time options.
//
// A locale's patterns are keyed by a letter for each field: `-` absent, `n` numeric, `2` two digits,
// `s` short, `l` long. The fields are weekday, era, year, month and day for a date, and hour, minute,
// second and zone for a time. `{month}` is a number, `{month:2}` has two digits, and `{month:@3}` is a
// name from the locale's list 3.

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

function timePattern(
  { times, symbols },
  { timeStyle, hourCycle, dayPeriod, hour, minute, second, fractionalSecondDigits, timeZoneName },
) {
  const key = timeStyle ?? LETTERS[hour] + LETTERS[minute] + LETTERS[second] + (timeZoneName ? 's' : '-');
  let pattern = times[hourCycle === 'h11' || hourCycle === 'h12' ? 12 : 24][key];
  if (fractionalSecondDigits) {
    pattern = second
      ? pattern.replace(/\{second[^}]*\}/, `$&${symbols.decimal}{fractionalSecond}`)
      : `${pattern ?? ''} {fractionalSecond}`.trim();
  }
  if (dayPeriod) pattern = restyle(pattern ?? '{dayPeriod}', 'dayPeriod', 'flexible').replace('\u202f', ' ');
  return pattern ?? (timeZoneName && '{timeZoneName}');
}

export function choosePattern(data, settings) {
  const [date, joiner] = datePattern(data, settings);
  const time = timePattern(data, settings);
  return date && time ? joiner.replace('{date}', date).replace('{time}', time) : (date ?? time);
}
