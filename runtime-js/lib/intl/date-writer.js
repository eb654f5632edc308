// Turns a moment into its text, or the parts of that.

import { CALENDARS, dataNameOf } from './calendars.js';
import { FIELD_WRITERS } from './date-fields.js';
import { tokensOf } from './skeletons.js';

const DAY = 86_400_000;

/** As in V8, the text has a plain space where the parts have a narrow one. */
const withPlainSpaces = (text) => text.replaceAll('\u202f', ' ');

export function toTime(value) {
  const time = value === undefined ? Date.now() : Math.trunc(+value);
  if (!(Math.abs(time) <= 8.64e15)) throw new RangeError('Invalid time value');
  return time;
}

export class DateWriter {
  #compiled = new Map();
  #pieces;

  /**
   * @param {object} settings The resolved options of a DateTimeFormat, but for its fields.
   * @param {{ locale: string, zone: object, pattern: string, numbering?: string }} format The locale is that of the data.
   */
  constructor(settings, { locale, zone, pattern, numbering }) {
    const { calendar, numberingSystem } = settings;
    this.settings = settings;
    this.pattern = pattern;
    this.style = {
      locale,
      zone,
      calendar: dataNameOf(calendar),
      dateOf: CALENDARS[calendar],
      numberingSystem,
    };
    this.#pieces = this.#compile(pattern, numbering);
  }

  /** A time as the zone's clocks and the calendar show it. */
  moment(time) {
    const offset = this.style.zone.rules.offsetAt(time);
    const local = time + offset * 1000;
    const days = Math.floor(local / DAY);
    const ofDay = local - days * DAY;
    return {
      time,
      offset,
      days,
      date: this.style.dateOf(days),
      weekday: ((days % 7) + 11) % 7,
      hour: (ofDay / 3_600_000) | 0,
      minute: ((ofDay / 60_000) | 0) % 60,
      second: ((ofDay / 1000) | 0) % 60,
      millisecond: ofDay % 1000,
    };
  }

  text(time) {
    const moment = this.moment(time);
    const pieces = this.#pieces;
    let text = '';
    for (let index = 0; index < pieces.length; index++)
      text += pieces[index].text ?? pieces[index].write(moment);
    return withPlainSpaces(text);
  }

  /** With a `pattern`, in that and not the writer's own. */
  parts(moment, pattern) {
    if (pattern !== undefined && !this.#compiled.has(pattern))
      this.#compiled.set(pattern, this.#compile(pattern));
    return (this.#compiled.get(pattern) ?? this.#pieces)
      .map(({ type, text, write }) => ({ type, value: text ?? write(moment) }))
      .filter(({ value }) => value !== '');
  }

  #compile(pattern, ownNumbering) {
    const { locale, calendar } = this.style;
    const namesFirstYear = calendar === 'japanese' && /^ja\b/.test(locale) && this.pattern.includes('年');
    const style = { ...this.style, numbering: ownNumbering ?? (namesFirstYear ? 'y=jpanyear' : undefined) };
    const tokens = tokensOf(pattern);
    const letters = tokens.map(({ letter }) => letter);
    return tokens.map((token) => {
      if (!token.letter) return { type: 'literal', text: token.text, write: undefined };
      const [type, create] = FIELD_WRITERS[token.letter];
      return { type, text: undefined, write: create(style, token, letters) };
    });
  }
}
