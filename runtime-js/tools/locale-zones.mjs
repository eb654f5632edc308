// What a locale calls time zones, and the other names that a zone goes by.

import { readFileSync } from 'node:fs';

/** Only English has the names of every zone. */
const POPULAR =
  `UTC Europe/London Europe/Berlin Europe/Paris Europe/Athens Europe/Moscow America/New_York America/Chicago America/Denver
  America/Los_Angeles America/Sao_Paulo Asia/Calcutta Asia/Shanghai Asia/Seoul Asia/Tokyo Australia/Sydney`.split(
    /\s+/,
  );
const SEASONS = [Date.UTC(2025, 0, 15), Date.UTC(2025, 6, 15)];

function nameOf(locale, timeZone, timeZoneName, moment) {
  const format = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName, numberingSystem: 'latn' });
  return format.formatToParts(moment).find((part) => part.type === 'timeZoneName').value;
}

export function zoneData(locale) {
  /** The long and the short name. An empty one stands for the offset. */
  const names = (zone, suffix, moment) =>
    ['long', 'short'].map((width) => {
      const name = nameOf(locale, zone, width + suffix, moment);
      return name === nameOf(locale, zone, `${width}Offset`, moment) ? '' : name;
    });
  const specific = {};
  const generic = {};
  for (const zone of locale.startsWith('en') ? ['UTC', ...Intl.supportedValuesOf('timeZone')] : POPULAR) {
    for (const moment of SEASONS) {
      const english = nameOf('en', zone, 'long', moment);
      if (!/^GMT[+-]/.test(english)) specific[english] = names(zone, '', moment);
    }
    generic[zone] = names(zone, 'Generic', SEASONS[0]);
  }
  const [ahead, behind] = ['+11:22', '-11:22'].map((zone) => nameOf(locale, zone, 'longOffset', 0));
  return {
    offsets: [ahead, behind].map((text) => text.replace(/11.22/, '{time}')),
    separator: /11(.)22/.exec(ahead)[1],
    specific,
    generic,
  };
}

/** The name that `resolvedOptions` gives, by each other name in lower case. */
export function zoneAliases() {
  const database = readFileSync('/usr/share/zoneinfo/tzdata.zi', 'utf8');
  const names = Array.from(database.matchAll(/^(?:Z|L \S+) (\S+)/gm), (match) => match[1]);
  // ICU also knows abbreviations such as PST.
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  names.push(...letters.flatMap((first) => letters.map((second) => `${first}${second}T`)));
  const aliases = {};
  for (const timeZone of names.sort()) {
    try {
      const resolved = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
      if (resolved !== timeZone) aliases[timeZone.toLowerCase()] = resolved;
    } catch {
      // Most of the abbreviations are no zone.
    }
  }
  return aliases;
}
