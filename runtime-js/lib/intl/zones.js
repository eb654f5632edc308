// The time zone of a format: its `name` for `resolvedOptions`, its `id` in CLDR, and its `rules`.

import { Zone, zoneId } from 'native:intl';
import { data, entryOf, memoized } from './data.js';

/** The usual name of a zone that goes by several. */
const usualName = (name) => entryOf(data('zoneAliases'), name.toLowerCase());

function localZone() {
  const id = zoneId();
  const rules = new Zone();
  // `TZ` may give only an offset.
  if (id === undefined)
    return { name: ['', ':'].includes(process.env.TZ) ? 'Etc/Unknown' : undefined, rules };
  const name = id === 'UTC' ? id : (usualName(id) ?? id);
  return { name, id: name === 'UTC' ? 'Etc/UTC' : name, rules };
}

const namedZone = memoized((text) => {
  const [, sign, hours, minutes = '00'] = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(text) ?? [];
  if (sign) {
    const offset = (sign === '-' ? -60 : 60) * (hours * 60 + Number(minutes));
    const rules = { offsetAt: () => offset, isDaylightAt: () => false };
    return {
      name: `${offset < 0 ? '-' : '+'}${hours}:${minutes}`,
      id: offset === 0 ? 'Etc/GMT' : undefined,
      rules,
    };
  }
  const name = text === 'UTC' ? text : (usualName(text) ?? zoneId(text));
  // The database has a placeholder for machines that are not set up yet.
  if (name === undefined || name === 'Factory') throw new RangeError(`Invalid time zone specified: ${text}`);
  return { name, id: name === 'UTC' ? 'Etc/UTC' : name, rules: new Zone(name) };
});

export const zoneFor = (name) => (name === undefined ? localZone() : namedZone(name));
