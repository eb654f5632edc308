// Writes the English names of time zones, from the CLDR data in the Node that runs it:
//   node runtime-js/tools/zone-names.mjs > crates/boa/engine/src/library/date/zone_names.txt

import { readFileSync } from 'node:fs';

const database = readFileSync('/usr/share/zoneinfo/tzdata.zi', 'utf8');
const zones = [...database.matchAll(/^(?:Z|L \S+) (\S+)/gm)]
  .map((match) => match[1])
  .filter((zone) => zone !== 'Factory');
const seasons = [Date.UTC(2025, 0, 15), Date.UTC(2025, 6, 15)];

function nameAt(timeZone, timeZoneName, time) {
  const parts = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName }).formatToParts(time);
  return parts.find((part) => part.type === 'timeZoneName').value;
}

function minutesAhead(zone, time) {
  const [, sign = '+', hours = 0, minutes = 0] =
    /([+-])(\d+):(\d+)/.exec(nameAt(zone, 'longOffset', time)) ?? [];
  return Number(`${sign}${hours * 60 + Number(minutes)}`);
}

const zonesByNames = Map.groupBy(zones.sort(), (zone) => {
  const standardFirst = seasons.toSorted((a, b) => minutesAhead(zone, a) - minutesAhead(zone, b));
  const names = standardFirst.flatMap((time) => [nameAt(zone, 'long', time), nameAt(zone, 'short', time)]);
  return names.map((name) => (/^GMT[+-]/.test(name) ? '' : name)).join('|');
});
for (const [names, members] of zonesByNames)
  if (names !== '|||') console.log(`${names}|${members.join('|')}`);
