// What each letter of a pattern writes. A `moment` is what `DateWriter.moment` gives.

import { load } from 'native:loader';
import { closestEntry, data, resources } from './data.js';
import { digitsIn, numberSymbols } from './numbering.js';
import { fill } from './parts.js';

const widthOf = (length) => ({ 4: 'wide', 5: 'narrow', 6: 'short' })[length] ?? 'abbreviated';
const namesAt = ({ locale, calendar }, path) => resources('dates', locale).get(`${calendar}/${path}`);

/** A function from a number to at least `length` digits. */
function numeral({ locale, numberingSystem, numbering }, { letter, length }) {
  // A pattern may have its own system for the date, as `hebr`, or one for a single field, as `d=hanidays`.
  const [own, letters = 'yMLd'] = numbering?.split('=').reverse() ?? [];
  const system = own && letters.includes(letter) ? own : numberingSystem;
  const spelled = system === own && load('intl/numerals.js').NUMERALS[system];
  if (spelled) return spelled;
  const inDigits = digitsIn(system);
  return (number) => {
    if (number < 0)
      return numberSymbols(locale, system).minusSign + inDigits(`${-number}`.padStart(length, '0'));
    return inDigits(length === 1 ? `${number}` : `${number}`.padStart(length, '0'));
  };
}

const numeric = (read) => (style, token) => {
  const write = numeral(style, token);
  return (moment) => write(read(moment));
};

function year(style, token) {
  const write = numeral(style, token);
  return token.length === 2 ? ({ date }) => write(date.year % 100) : ({ date }) => write(date.year);
}

/** The year that the date's week belongs to. */
function weekYear(style, token) {
  const write = numeral(style, token);
  const [firstDay, fewestDays] = load('intl/locale-info.js').weekRules(style.locale);
  return ({ days, weekday }) => {
    const weekStart = days - ((weekday - firstDay + 8) % 7);
    const { year } = style.dateOf(weekStart + 7 - fewestDays);
    return write(token.length === 2 ? year % 100 : year);
  };
}

function month(style, token) {
  const form =
    token.length < 3
      ? 'numeric/all'
      : `${token.letter === 'L' ? 'stand-alone' : 'format'}/${widthOf(token.length)}`;
  const names = token.length < 3 ? undefined : namesAt(style, `monthNames/${form}`);
  const write = numeral(style, token);
  return ({ date }) => {
    const text = names ? names[date.monthName] : write(date.month);
    return date.isLeapMonth ? fill(namesAt(style, `monthPatterns/${form}/leap`), text) : text;
  };
}

function weekdayName(style, { letter, length }) {
  const names = namesAt(style, `dayNames/${letter === 'c' ? 'stand-alone' : 'format'}/${widthOf(length)}`);
  return ({ weekday }) => names[weekday];
}

function halfOfDay(style, { length }) {
  const names =
    namesAt(style, { 4: 'AmPmMarkers', 5: 'AmPmMarkersNarrow' }[length] ?? 'AmPmMarkersAbbr') ??
    namesAt({ ...style, calendar: 'gregorian' }, 'AmPmMarkersAbbr');
  return ({ hour }) => names[hour < 12 ? 0 : 1];
}

/** Such as "in the morning". Midnight is not named, since it could be of either day. */
function periodOfDay(style, token, letters) {
  const { locales, rules } = data('dayPeriods');
  const periods = rules[closestEntry(locales, style.locale)] ?? {};
  const namesOf = (width) => resources('dates', style.locale).table(`gregorian/dayPeriod/format/${width}`);
  const names = Object.assign(namesOf('abbreviated'), namesOf(widthOf(token.length)));
  const plain = halfOfDay(style, token);
  const covers = ({ from, before }, hour) => {
    if (from === undefined) return false;
    const [start, end] = [Number.parseInt(from, 10), Number.parseInt([before].flat()[0], 10)];
    return start < end ? hour >= start && hour < end : hour >= start || hour < end;
  };
  return (moment) => {
    // Noon lasts only as long as the time shows twelve exactly.
    const isPastTheHour =
      (letters.includes('m') && moment.minute > 0) || (letters.includes('s') && moment.second > 0);
    const noon = periods.noon && moment.hour === 12 && !isPastTheHour ? names.noon : undefined;
    return (
      noon ?? names[Object.keys(periods).find((name) => covers(periods[name], moment.hour))] ?? plain(moment)
    );
  };
}

function era(style, { length }) {
  const names = resources('dates', style.locale).table(`${style.calendar}/eras/${widthOf(length)}`);
  return ({ date }) => names[date.era] ?? digitsIn(style.numberingSystem)(`${date.era}`);
}

function yearName(style, token) {
  const names = namesAt(style, 'cyclicNameSets/years/format/abbreviated');
  return names ? ({ date }) => names[date.year - 1] : year(style, token);
}

function fraction({ numberingSystem }, { length }) {
  const inDigits = digitsIn(numberingSystem);
  return ({ millisecond }) => inDigits(`${millisecond}`.padStart(3, '0').slice(0, length));
}

const zoneName = (style, token) => load('intl/zone-names.js').zoneNamer(style, token);

/** By letter: the type of its part, and what makes a function from a moment to its text. */
export const FIELD_WRITERS = {
  G: ['era', era],
  y: ['year', year],
  Y: ['year', weekYear],
  u: ['year', numeric(({ date }) => date.relatedYear)],
  U: ['yearName', yearName],
  r: ['relatedYear', numeric(({ date }) => date.relatedYear)],
  M: ['month', month],
  L: ['month', month],
  E: ['weekday', weekdayName],
  c: ['weekday', weekdayName],
  e: ['weekday', weekdayName],
  d: ['day', numeric(({ date }) => date.day)],
  a: ['dayPeriod', halfOfDay],
  B: ['dayPeriod', periodOfDay],
  h: ['hour', numeric(({ hour }) => hour % 12 || 12)],
  K: ['hour', numeric(({ hour }) => hour % 12)],
  H: ['hour', numeric(({ hour }) => hour)],
  k: ['hour', numeric(({ hour }) => hour || 24)],
  m: ['minute', numeric(({ minute }) => minute)],
  s: ['second', numeric(({ second }) => second)],
  S: ['fractionalSecond', fraction],
  z: ['timeZoneName', zoneName],
  v: ['timeZoneName', zoneName],
  O: ['timeZoneName', zoneName],
};
