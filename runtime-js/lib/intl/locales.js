// Choosing a locale, and its data.

import { isCommonLanguage } from 'native:intl';
import { data } from './data.js';
import { Options } from './options.js';
import {
  baseName,
  canonical,
  getCanonicalLocales,
  keywords,
  maximal,
  subtags,
  withKeywords,
} from './tags.js';

/** Locales whose conventions are those of another. */
const LIKE = [
  [/^en-\w+-(US|PH|PR|GU|AS|VI|UM|MP)$/, 'en'],
  [/^en-/, 'en-GB'],
  [/^es-\w+-(419|GT|HN|NI|PA|PE|PR|SV|DO)$/, 'es-MX'],
  [/^pt-(?!\w+-BR$)/, 'pt-PT'],
  [/^zh-Hant-MO/, 'zh-HK'],
  [/^zh-Hant-/, 'zh-TW'],
  [/^no-/, 'nb'],
];

/** The name of the data file for a tag, if there is one. */
export function dataName(tag) {
  if (/^und\b/.test(tag)) return undefined;
  const { locales } = data('common');
  const likely = maximal(baseName(tag));
  const [language, script, region] = likely.split('-');
  const regional = `${language}-${region}`;
  if (locales.includes(regional) && script !== 'Hans') return regional;
  return LIKE.find(([pattern]) => pattern.test(likely))?.[1] ?? locales.find((name) => name === language);
}

let processLocale;

function defaultLocale() {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const [, language, region] =
    /^([a-z]{2,3})(?:_([A-Z]{2}))?\b/.exec(LC_ALL || LC_MESSAGES || LANG || '') ?? [];
  processLocale ??=
    language && dataName(language) ? canonical(region ? `${language}-${region}` : language) : 'en-US';
  return processLocale;
}

/** The longest start of a base name that CLDR has a locale of this kind for. */
function availablePart(base, kind) {
  const { language, script, region } = subtags(base);
  const { locales, available } = data('common');
  const candidates = [
    [language, script, region],
    [language, script],
  ].map((parts) => parts.filter(Boolean).join('-'));
  if (!locales.includes(language) && language !== 'no') return candidates[0];
  return candidates.find((tag) => available[kind].includes(tag)) ?? language;
}

/**
 * The first of `requested` that `isSupported`, or else the default.
 * @param {'format' | 'collation' | 'plural'} kind Regions differ in fewer ways for the last two.
 */
export function chooseLocale(requested, options, isSupported = dataName, kind = 'format') {
  options.choice('localeMatcher', ['lookup', 'best fit']);
  const tag = requested.find(isSupported);
  if (tag === undefined) return { locale: [defaultLocale()].find(isSupported) ?? 'en-US', keywords: {} };
  return { locale: availablePart(baseName(tag), kind), keywords: keywords(tag) };
}

/** The tag for `resolvedOptions`: a chosen locale, with those of its keywords whose values were `used`. */
export function resolvedTag({ locale, keywords: asked }, used) {
  const kept = Object.entries(asked).filter(([key, value]) => used[key] === value);
  return kept.length === 0 ? locale : withKeywords(locale, Object.fromEntries(kept));
}

/** The data of a locale that `chooseLocale` gave. */
export const localeData = (locale) => data(dataName(locale));

export function supportedLocales(locales, options, isSupported = dataName) {
  const requested = getCanonicalLocales(locales);
  new Options(options, 'supportedLocalesOf').choice('localeMatcher', ['lookup', 'best fit']);
  return requested.filter(isSupported);
}

/** For the services whose data covers every language that is in common use. */
export const isKnownLanguage = (tag) => isCommonLanguage(tag.split('-')[0]);
