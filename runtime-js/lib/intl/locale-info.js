// What `Intl.Locale` tells of a locale's customs. Each function takes a canonical tag.

import { isRightToLeft } from 'native:intl';
import { closestEntry, data } from './data.js';
import { usualNumberingSystem } from './numbering.js';
import { keywords, maximal, subtags, withoutVariants } from './tags.js';

/** By their numbers, from 1. */
export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
export const CYCLE_OF_LETTER = { K: 'h11', h: 'h12', H: 'h23', k: 'h24' };

function regionOf(tag) {
  const { rg, sd } = keywords(tag);
  const country = (subdivision) => subdivision?.slice(0, 2).toUpperCase();
  return country(rg) ?? subtags(tag).region ?? country(sd) ?? subtags(maximal(tag)).region;
}

/** The entry of a table of preferences for the language in its region, for the region, or for the world. */
function preferred(name, tag) {
  const table = data(name);
  const region = regionOf(tag);
  return table[`${subtags(tag).language}-${region}`] ?? table[region] ?? table['001'];
}

/** The value of a keyword alone, if the tag has it. */
const chosen = (tag, key) => (keywords(tag)[key] ? [keywords(tag)[key]] : undefined);

export const collationsOf = (tag) =>
  [...(closestEntry(data('collation').collations, withoutVariants(tag)) ?? []), 'emoji', 'eor'].sort();
export const calendarsOf = (tag) =>
  preferred('calendars', tag).map((name) => name.replace('gregorian', 'gregory'));
export const hourCycleOf = (tag) => CYCLE_OF_LETTER[preferred('hourLetters', tag)];

/** The first day of the week, from Sunday as 1, and the fewest days in the first week of a year. */
export const weekRules = (tag) => preferred('weeks', tag);

function weekInfo(tag) {
  // CLDR counts from Sunday.
  const [first, , weekendStart, , weekendEnd] = weekRules(tag).map((day) => day - 1 || 7);
  return {
    firstDay: WEEKDAYS.indexOf(keywords(tag).fw) + 1 || first,
    weekend: [...new Set([weekendStart, weekendEnd])].sort(),
  };
}

export const INFO = {
  calendars: (tag) => chosen(tag, 'ca') ?? calendarsOf(tag),
  collations: (tag) => chosen(tag, 'co') ?? collationsOf(tag),
  hourCycles: (tag) => chosen(tag, 'hc') ?? [hourCycleOf(tag)],
  numberingSystems: (tag) => chosen(tag, 'nu') ?? [usualNumberingSystem(withoutVariants(tag))],
  textInfo: (tag) => ({ direction: isRightToLeft(tag) ? 'rtl' : 'ltr' }),
  timeZones(tag) {
    const { region } = subtags(tag);
    return region && [...(data('zonesOfRegion')[region] ?? [])];
  },
  weekInfo,
};
