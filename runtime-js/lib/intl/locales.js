// Choosing a locale, and its data.

import { canonicalTag, dataFile, maximalTag } from 'native:intl';
import { Options } from './options.js';

const DATA_VERSION = 1;
const files = new Map();

/** Every `Intl.Locale`, with its tag. */
export const localeTags = new WeakMap();

function merge(base, changes) {
  if (changes?.constructor !== Object || base?.constructor !== Object) return changes ?? undefined;
  const merged = { ...base };
  for (const key of Object.keys(changes)) merged[key] = merge(base[key], changes[key]);
  return merged;
}

/** A file of `data/`. That of a regional locale holds only what differs from its language. */
export function data(name) {
  if (!files.has(name)) {
    const own = JSON.parse(dataFile(name));
    if (own.version !== DATA_VERSION) throw new Error(`Locale data for ${name} is in an unknown format`);
    files.set(name, name.includes('-') ? merge(data(name.split('-')[0]), own) : own);
  }
  return files.get(name);
}

export function canonical(tag) {
  const result = canonicalTag(tag);
  if (result === undefined) throw new RangeError('Incorrect locale information provided');
  return result;
}

export function getCanonicalLocales(locales) {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError('Incorrect locale information provided');
  const list = typeof locales === 'string' || localeTags.has(locales) ? [locales] : Object(locales);
  const tags = new Set();
  Array.prototype.forEach.call(list, (item) => {
    if (typeof item !== 'string' && Object(item) !== item)
      throw new TypeError('Language ID should be string or object.');
    tags.add(localeTags.get(item) ?? canonical(`${item}`));
  });
  return [...tags];
}

/** The part of a tag before its extensions. */
export const baseName = (tag) => tag.replace(/-[a-z\d]-.*/, '');

/** The keywords of a tag's `-u-` extension. */
export function keywords(tag) {
  const extension = /-u((?:-[a-z\d]{2,8})+)/.exec(tag.replace(/-x-.*/, ''))?.[1] ?? '';
  const pairs = extension.matchAll(/-([a-z\d]{2})\b((?:-[a-z\d]{3,8})*)/g);
  return Object.fromEntries(Array.from(pairs, ([, key, value]) => [key, value.slice(1)]));
}

/** Locales whose conventions are those of another. */
const LIKE = [
  [/^en-\w+-(US|PH|PR|GU|AS|VI|UM|MP)$/, 'en'],
  [/^en-/, 'en-GB'],
  [/^es-\w+-(US|419|GT|HN|NI|PA|PE|PR|SV|DO)$/, 'es-MX'],
  [/^pt-(?!\w+-BR$)/, 'pt-PT'],
  [/^zh-Hant-/, 'zh-TW'],
  [/^no-/, 'nb'],
];

/** The name of the data file for a tag, if there is one. */
export function dataName(tag) {
  const { locales } = data('common');
  const maximal = maximalTag(baseName(tag));
  const [language, , region] = maximal.split('-');
  if (tag.startsWith('und')) return undefined;
  if (locales.includes(`${language}-${region}`)) return `${language}-${region}`;
  return LIKE.find(([pattern]) => pattern.test(maximal))?.[1] ?? locales.find((name) => name === language);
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

/** The first of `requested` that `isSupported`, or else the default. */
export function chooseLocale(requested, options, isSupported = dataName) {
  options.choice('localeMatcher', ['lookup', 'best fit']);
  const tag = requested.find(isSupported) ?? [defaultLocale()].find(isSupported) ?? 'en-US';
  return { locale: baseName(tag), keywords: keywords(tag) };
}

/** The data of a locale that `chooseLocale` gave. */
export const localeData = (locale) => data(dataName(locale));

export function supportedLocales(locales, options, isSupported = dataName) {
  const requested = getCanonicalLocales(locales);
  new Options(options, 'supportedLocalesOf').choice('localeMatcher', ['lookup', 'best fit']);
  return requested.filter(isSupported);
}

/** For the services whose data covers every language that CLDR knows. */
export const isKnownLanguage = (tag) => !tag.startsWith('und') && maximalTag(tag.split('-')[0]).includes('-');

export const COLLATIONS = [
  'compat',
  'dict',
  'emoji',
  'eor',
  'phonebk',
  'pinyin',
  'stroke',
  'trad',
  'unihan',
  'zhuyin',
];
