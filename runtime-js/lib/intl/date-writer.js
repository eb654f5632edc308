// Turns a moment into the parts of its text.

import { zoneOffset } from 'native:intl';
import { load } from 'native:loader';
import { choosePattern } from './date-patterns.js';
import { localeData } from './locales.js';
import { withDigits } from './numbering.js';
import { expand } from './template.js';

const twoDigits = (number) => `${number}`.padStart(2, '0').slice(-2);
const HOURS = {
  h11: (hour) => hour % 12,
  h12: (hour) => hour % 12 || 12,
  h23: (hour) => hour,
  h24: (hour) => hour || 24,
};

const LAST_TIME = 8.64e15;
const FOUR_CENTURIES = 146_097 * 86_400_000;

/** A date whose UTC fields show a local time. One beyond the range of dates moves by a cycle of the calendar. */
function localTime(time) {
  const cycles = Math.abs(time) > LAST_TIME ? Math.sign(time) : 0;
  const date = new Date(time - cycles * FOUR_CENTURIES);
  date.year = date.getUTCFullYear() + cycles * 400;
  return date;
}

/** Each field's number, from a `localTime`. A named field's is its index. */
const FIELDS = {
  era: (date) => Number(date.year > 0),
  year: (date) => Math.max(date.year, 1 - date.year),
  month: (date) => date.getUTCMonth() + 1,
  day: (date) => date.getUTCDate(),
  weekday: (date) => date.getUTCDay(),
  dayPeriod(date, { minute, second }) {
    const isPastTheHour = (minute && date.getUTCMinutes() > 0) || (second && date.getUTCSeconds() > 0);
    // Noon lasts only as long as the time shows twelve exactly.
    return date.getUTCHours() === 12 && isPastTheHour ? 13 : date.getUTCHours();
  },
  hour: (date, { hourCycle }) => HOURS[hourCycle](date.getUTCHours()),
  minute: (date) => date.getUTCMinutes(),
  second: (date) => date.getUTCSeconds(),
};

export class DateWriter {
  /** `zone` is an IANA name, a fixed offset in seconds, or undefined for the local zone. */
  constructor(settings, zone) {
    this.settings = settings;
    this.zone = zone;
    this.data = localeData(settings.locale);
    this.pattern = choosePattern(this.data, settings);
  }

  parts(value) {
    const time = new Date(value === undefined ? Date.now() : +value).getTime();
    if (Number.isNaN(time)) throw new RangeError('Invalid time value');
    const offset = typeof this.zone === 'number' ? this.zone : zoneOffset(this.zone, time);
    const local = localTime(time + offset * 1000);
    return expand(this.pattern, (slot) => {
      const [type, style] = slot.split(':');
      const text =
        type === 'timeZoneName' ? this.#zoneText(time, offset) : this.#fieldText(local, type, style);
      return [{ type, value: withDigits(text, this.settings.numberingSystem) }];
    });
  }

  /** As V8 does, the text has a plain space where the parts have a narrow one. */
  text(value) {
    return this.parts(value)
      .map((part) => part.value)
      .join('')
      .replaceAll('\u202f', ' ');
  }

  #fieldText(date, type, style) {
    const { dateNames, otherDateNames } = this.data;
    if (type === 'fractionalSecond')
      return `${date.getUTCMilliseconds()}`.padStart(3, '0').slice(0, this.settings.fractionalSecondDigits);
    const number = FIELDS[type](date, this.settings);
    if (style === undefined) return `${number}`;
    if (style === '2') return twoDigits(number);
    const names = style[0] === '@' ? dateNames[style.slice(1)] : otherDateNames[`${type} ${style}`];
    return names.split('|')[type === 'month' ? number - 1 : number];
  }

  #zoneText(time, offset) {
    const {
      locale,
      timeZone,
      timeStyle,
      timeZoneName = timeStyle === 'full' ? 'long' : 'short',
    } = this.settings;
    const wanted = { timeZone, zone: this.zone, style: timeZoneName, time, offset };
    return load('intl/zone-names.js').zoneText(locale, wanted);
  }
}
