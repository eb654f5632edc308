// Turns a moment into the parts of its text.

import { zoneName, zoneOffset } from 'native:intl';
import { choosePattern } from './date-patterns.js';
import { localeData } from './locales.js';
import { expand } from './template.js';

const twoDigits = (number) => `${number}`.padStart(2, '0').slice(-2);
const HOURS = {
  h11: (hour) => hour % 12,
  h12: (hour) => hour % 12 || 12,
  h23: (hour) => hour,
  h24: (hour) => hour || 24,
};

/** Each field's number, from a date whose UTC fields show the local time. A named field's is its index. */
const FIELDS = {
  era: (date) => Number(date.getUTCFullYear() > 0),
  year: (date) => Math.max(date.getUTCFullYear(), 1 - date.getUTCFullYear()),
  month: (date) => date.getUTCMonth() + 1,
  day: (date) => date.getUTCDate(),
  weekday: (date) => date.getUTCDay(),
  dayPeriod: (date) => date.getUTCHours(),
  hour: (date, hourCycle) => HOURS[hourCycle](date.getUTCHours()),
  minute: (date) => date.getUTCMinutes(),
  second: (date) => date.getUTCSeconds(),
};

function offsetText(seconds, isLong) {
  const minutes = Math.trunc(Math.abs(seconds) / 60);
  const hours = Math.trunc(minutes / 60);
  return `GMT${seconds < 0 ? '-' : '+'}${isLong ? twoDigits(hours) : hours}${isLong || minutes % 60 ? `:${twoDigits(minutes % 60)}` : ''}`;
}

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
    const local = new Date(time + offset * 1000);
    return expand(this.pattern, (slot) => {
      const [type, style] = slot.split(':');
      return [
        {
          type,
          value: type === 'timeZoneName' ? this.#zoneText(time, offset) : this.#fieldText(local, type, style),
        },
      ];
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
    const number = FIELDS[type](date, this.settings.hourCycle);
    if (style === undefined) return `${number}`;
    if (style === '2') return twoDigits(number);
    const names = style[0] === '@' ? dateNames[style.slice(1)] : otherDateNames[`${type} ${style}`];
    return names.split('|')[type === 'month' ? number - 1 : number];
  }

  #zoneText(time, offset) {
    const { timeStyle, timeZoneName = timeStyle === 'full' ? 'long' : 'short', locale } = this.settings;
    const isLong = timeZoneName.startsWith('long');
    const isNamed = typeof this.zone !== 'number' && !timeZoneName.endsWith('Offset');
    const english = isNamed ? zoneName(this.zone, time) : undefined;
    const names = this.data.zoneNames[english?.[0]] ?? (locale.startsWith('en') ? english : undefined);
    const name = names?.[isLong ? 0 : 1];
    if (name === undefined) return offsetText(offset, isLong);
    return timeZoneName.endsWith('Generic')
      ? name.replace(/ (Standard|Daylight|Summer)(?= Time)/, '').replace(/^([ECMP])[SD]T$/, '$1T')
      : name;
  }
}
