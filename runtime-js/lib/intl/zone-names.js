// What a locale calls a time zone at some moment. Zones that keep the same time share the names of a metazone,
// such as Eastern Time. A zone without a name goes by its place or its offset.

import { data, entryOf, resources } from './data.js';
import { digitsIn } from './numbering.js';
import { fill } from './parts.js';
import { maximal, subtags } from './tags.js';
import { zoneFor } from './zones.js';

const DAY = 86_400_000;
/** A zone with daylight time within this many days goes by its generic name in winter too. */
const NEARBY_DAYS = [-184, -138, -92, -46, 0, 46, 92, 138, 184];

const twoDigits = (number) => `${number}`.padStart(2, '0');

class ZoneNames {
  #locale;
  #names;
  #zone;
  #inDigits;

  constructor({ locale, zone, numberingSystem }) {
    this.#locale = locale;
    this.#names = resources('zones', locale);
    this.#zone = zone;
    this.#inDigits = digitsIn(numberingSystem);
  }

  offset(offset, isLong) {
    const total = Math.abs(offset);
    const [hours, minutes, seconds] = [Math.trunc(total / 3600), Math.trunc(total / 60) % 60, total % 60];
    const pattern = this.#names.get('hourFormat').split(';')[offset < 0 ? 1 : 0];
    const [, before, separator, after] = /^(.*?)H+(.*)mm(.*)$/.exec(pattern);
    const fields = [isLong ? twoDigits(hours) : hours];
    if (isLong || minutes || seconds) fields.push(twoDigits(minutes));
    if (seconds) fields.push(twoDigits(seconds));
    const text = before + this.#inDigits(fields.join(separator)) + (fields.length > 1 ? after : '');
    return fill(this.#names.get('gmtFormat'), text);
  }

  /** Such as "Eastern Daylight Time". `size` is CLDR's `l` or `s`. */
  specific(time, size) {
    const kind = size + (this.#zone.rules.isDaylightAt(time) ? 'd' : 's');
    return this.#own(kind) ?? this.#shared(this.#metazone(time), kind);
  }

  /** Such as "Eastern Time". */
  generic(time, size) {
    return this.#own(`${size}g`) ?? this.#genericOfMetazone(time, size) ?? this.#byPlace();
  }

  #own(kind) {
    return this.#names.get(`${this.#zone.id.replaceAll('/', ':')}/${kind}`);
  }

  #shared(metazone, kind) {
    return metazone && this.#names.get(`meta:${metazone}/${kind}`);
  }

  #metazone(time) {
    return entryOf(data('metazones').periods, this.#zone.id)?.find(
      ([, from, to]) => time >= from && time < to,
    )?.[0];
  }

  #genericOfMetazone(time, size) {
    const { rules, id } = this.#zone;
    const metazone = this.#metazone(time);
    if (metazone === undefined) return undefined;
    const name = this.#shared(metazone, `${size}g`);
    if (!NEARBY_DAYS.some((days) => rules.isDaylightAt(time + days * DAY))) {
      const standard = this.specific(time, size);
      if (standard !== undefined && standard.toLowerCase() !== name?.toLowerCase()) return standard;
    }
    if (name === undefined) return undefined;
    // The name alone would mislead where the metazone's best-known zone shows another time.
    const references = data('metazones').references[metazone];
    const referenceIn = (region) => references[region] ?? references['001'];
    const reference = zoneFor(referenceIn(subtags(maximal(this.#locale)).region)).rules;
    const agrees = ['offsetAt', 'isDaylightAt'].every(
      (method) => reference[method](time) === rules[method](time),
    );
    if (agrees) return name;
    const region = this.#region();
    const place = region && referenceIn(region) === id ? this.#regionName(region) : this.#city();
    return fill(this.#names.get('fallbackFormat'), place, name);
  }

  #byPlace() {
    const region = this.#region();
    if (region === undefined) return undefined;
    const standsForRegion =
      data('zonesOfRegion')[region].length === 1 || data('metazones').primaryZones[region] === this.#zone.id;
    return fill(this.#names.get('regionFormat'), standsForRegion ? this.#regionName(region) : this.#city());
  }

  #region() {
    const zones = data('zonesOfRegion');
    return Object.keys(zones).find((region) => zones[region].includes(this.#zone.id));
  }

  #regionName(region) {
    return resources('regions', this.#locale).get(`Countries/${region}`) ?? region;
  }

  #city() {
    return this.#own('ec') ?? this.#zone.id.split('/').at(-1).replaceAll('_', ' ');
  }
}

/** A function from a moment to the name that a field of a pattern asks for. */
export function zoneNamer(style, { letter, length }) {
  const names = new ZoneNames(style);
  const isLong = length === 4;
  const kind = style.zone.id && { z: 'specific', v: 'generic' }[letter];
  return ({ time, offset }) =>
    (kind && names[kind](time, isLong ? 'l' : 's')) ?? names.offset(offset, isLong);
}
