// What `Intl.Locale` tells of a locale's customs. Each function takes a canonical tag.

import { isRightToLeft } from 'native:intl';
import { data, entryOf } from './data.js';
import { baseName, keywords, maximal, subtags } from './tags.js';

/** By their numbers, from 1. */
export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

function regionOf(tag) {
  const { rg, sd } = keywords(tag);
  const country = (subdivision) => subdivision?.slice(0, 2).toUpperCase();
  return country(rg) ?? subtags(tag).region ?? country(sd) ?? subtags(maximal(tag)).region;
}

/** The entry of a table of preferences for the language in its region, for the region, or for the world. */
function preferred(name, tag) {
  const table = data('preferences')[name];
  const region = regionOf(tag);
  return table[`${subtags(tag).language}-${region}`] ?? table[region] ?? table['001'];
}

/** The value of a keyword alone, if the tag has it. */
const chosen = (tag, key) => (keywords(tag)[key] ? [keywords(tag)[key]] : undefined);

export const collationsOf = (tag) =>
  [...(entryOf(data('collation').collations, subtags(tag).language) ?? []), 'emoji', 'eor'].sort();

export const INFO = {
  calendars: (tag) => chosen(tag, 'ca') ?? [...preferred('calendars', tag)],
  collations: (tag) => chosen(tag, 'co') ?? collationsOf(tag),
  hourCycles: (tag) => chosen(tag, 'hc') ?? [preferred('hourCycle', tag)],
  numberingSystems(tag) {
    const systems = data('preferences').numberingSystem;
    const usual = entryOf(systems, baseName(tag)) ?? entryOf(systems, subtags(tag).language) ?? systems.und;
    return chosen(tag, 'nu') ?? [usual];
  },
  textInfo: (tag) => ({ direction: isRightToLeft(tag) ? 'rtl' : 'ltr' }),
  timeZones(tag) {
    const { region } = subtags(tag);
    const { timeZones } = data('preferences');
    return region && [...(timeZones[region] ?? [])];
  },
  weekInfo: (tag) => ({
    firstDay: WEEKDAYS.indexOf(keywords(tag).fw) + 1 || preferred('firstDay', tag),
    weekend: [...preferred('weekend', tag)],
  }),
};
