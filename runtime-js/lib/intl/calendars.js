// A day in each calendar: its `era` and `monthName` as indexes of CLDR's names, and its `year`, `month` and `day`.

import { calendarDate } from 'native:intl';
import { data } from './data.js';

/** Days are counted from 1970. These are 15 October 1582 and 16 July 622. */
const FIRST_GREGORIAN_DAY = -141_427;
const FIRST_ISLAMIC_DAY = -492_148;
const LUNAR_MONTH = 29.530588853;

/** CLDR's names for the calendars whose data goes by another than that of a tag. */
export const dataNameOf = (calendar) =>
  ({ __proto__: null, gregory: 'gregorian', ethioaa: 'ethiopic-amete-alem' })[calendar] ?? calendar;

/** This goes beyond the range of `Date`, as a local time may. */
function gregorian(days) {
  const cycles = Math.trunc(days / 146_097);
  const date = new Date((days - cycles * 146_097) * 86_400_000);
  return [date.getUTCFullYear() + cycles * 400, date.getUTCMonth() + 1, date.getUTCDate()];
}

const civil = (days) => (days < FIRST_GREGORIAN_DAY ? calendarDate('julian', days) : gregorian(days));
const inEra = (era, year, [relatedYear, month, day]) => ({
  era,
  year,
  relatedYear,
  month,
  monthName: month - 1,
  day,
});
const inTwoEras = (year, date) => (year > 0 ? inEra(1, year, date) : inEra(0, 1 - year, date));

/** A calendar whose years `count` gives, from the date that `convert` makes of a day. */
const counted = (convert, count) => (days) => {
  const date = convert(days);
  return count(date[0], date);
};
const native = (name) => (days) => calendarDate(name, days);
const oneEra = (convert, offset = 0) => counted(convert, (year, date) => inEra(0, year + offset, date));

function japanese(year, date) {
  const eras = Object.entries(data('japaneseEras'));
  const hasBegun = ([, start]) => (start[0] - year || start[1] - date[1] || start[2] - date[2]) <= 0;
  const [era, [firstYear]] = eras.findLast(hasBegun) ?? eras[0];
  return inEra(Number(era), year - firstYear + 1, date);
}

/** CLDR's names have a place for Adar I after Shevat, and one for Adar II at the end. */
function hebrew(year, [, number, day, months]) {
  const isLeapYear = months === 13;
  const place = number < 0 ? 5 : number - Number(number < 6);
  const month = isLeapYear ? place + 1 : number;
  return { era: 0, year, month, monthName: isLeapYear && number === 6 ? 13 : place, day };
}

/** The years go round in sixties, and 1984 began the 78th. */
function lunisolar(relatedYear, [, number, day]) {
  const cycles = Math.floor((relatedYear - 1984) / 60);
  const date = inEra(78 + cycles, relatedYear - 1983 - 60 * cycles, [relatedYear, Math.abs(number), day]);
  return { ...date, isLeapMonth: number < 0 };
}

/** Whether the moon is waxing at the start of a day, by the largest terms of its angle from the sun. */
function isWaxing(days) {
  const centuries = (days - 10_957.5) / 36_525;
  const sin = (degrees) => Math.sin((degrees * Math.PI) / 180);
  const mean = 297.8501921 + 445_267.1114034 * centuries;
  const sun = 357.5291092 + 35_999.0502909 * centuries;
  const moon = 134.9633964 + 477_198.8675055 * centuries;
  const ofOrbits = 6.289 * sin(moon) + 0.214 * sin(2 * moon) - 2.1 * sin(sun);
  return sin(mean + ofOrbits + 1.274 * sin(2 * mean - moon) + 0.658 * sin(2 * mean)) >= 0;
}

/** ICU's astronomical month starts next to the new moon, on the side that its mean start is on. */
function lunarMonthStart(months) {
  let day = FIRST_ISLAMIC_DAY + Math.floor(months * LUNAR_MONTH);
  const wasWaxing = isWaxing(day);
  while (isWaxing(day) === wasWaxing) day += wasWaxing ? -1 : 1;
  return day + 1;
}

function byTheMoon(days) {
  let months = Math.floor((days - FIRST_ISLAMIC_DAY) / LUNAR_MONTH) + 1;
  while (lunarMonthStart(months) > days) months--;
  const years = Math.floor(months / 12);
  return [years + 1, months - 12 * years + 1, days - lunarMonthStart(months) + 1];
}

export const CALENDARS = {
  __proto__: null,
  buddhist: oneEra(civil, 543),
  chinese: counted(native('chinese'), lunisolar),
  coptic: counted(native('coptic'), inTwoEras),
  dangi: counted(native('dangi'), lunisolar),
  ethioaa: oneEra(native('ethiopic'), 5500),
  ethiopic: counted(native('ethiopic'), (year, date) =>
    year > 0 ? inEra(1, year, date) : inEra(0, year + 5500, date),
  ),
  gregory: counted(gregorian, inTwoEras),
  hebrew: counted(native('hebrew'), hebrew),
  indian: oneEra(native('indian')),
  islamic: oneEra(byTheMoon),
  'islamic-civil': oneEra(native('islamic-civil')),
  'islamic-rgsa': oneEra(byTheMoon),
  'islamic-tbla': oneEra(native('islamic-tbla')),
  'islamic-umalqura': oneEra(native('islamic-umalqura')),
  iso8601: counted(gregorian, inTwoEras),
  japanese: counted(civil, japanese),
  persian: oneEra(native('persian')),
  roc: counted(civil, (year, date) => inTwoEras(year - 1911, date)),
};
