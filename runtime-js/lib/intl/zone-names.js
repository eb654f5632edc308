// What a locale calls a time zone at some moment. A zone that it has no name for goes by its offset.

import { zoneName } from 'native:intl';
import { data } from './data.js';
import { dataName } from './locales.js';

const twoDigits = (number) => `${number}`.padStart(2, '0');

function offsetText({ offsets, separator }, offset, isLong) {
  const total = Math.abs(offset);
  const [hours, minutes, seconds] = [Math.trunc(total / 3600), Math.trunc(total / 60) % 60, total % 60];
  const fields = [isLong ? twoDigits(hours) : hours];
  if (isLong || minutes || seconds) fields.push(twoDigits(minutes));
  if (seconds) fields.push(twoDigits(seconds));
  return offsets[offset < 0 ? 1 : 0].replace('{time}', fields.join(separator));
}

/** The long and the short name, if there are any. */
function namesOf({ specific, generic }, { timeZone, zone, style, time }) {
  if (typeof zone === 'number' || style.endsWith('Offset')) return undefined;
  if (style.endsWith('Generic')) return generic[timeZone];
  // CLDR's names begin in 1970.
  return time >= 0 || timeZone === 'UTC' ? specific[zoneName(zone, time)?.[0]] : undefined;
}

/**
 * @param {{ timeZone?: string, zone?: string | number, style: string, time: number, offset: number }} wanted
 *   The zone's resolved name, the zone as a DateWriter has it, `timeZoneName`, a moment and its offset in seconds.
 */
export function zoneText(locale, wanted) {
  const names = data(`zones/${dataName(locale)}`);
  const isLong = wanted.style.startsWith('long');
  return namesOf(names, wanted)?.[isLong ? 0 : 1] || offsetText(names, wanted.offset, isLong);
}
