// Choosing a locale. A service is the name of one of Intl's constructors.

import { data, memoized } from './data.js';
import { Options } from './options.js';
import { canonical, getCanonicalLocales, keywords, withKeywords, withoutVariants } from './tags.js';

/** The longest start of a base name that the service has a locale for. */
function availablePart(base, service) {
  if (data('available')[service].includes(` ${base} `)) return base;
  const end = base.lastIndexOf('-');
  return end < 0 ? undefined : availablePart(base.slice(0, end), service);
}

const match = memoized((_, tag, service) => availablePart(withoutVariants(tag), service) ?? null);
const matchOf = (tag, service) => match(`${service} ${tag}`, tag, service);

let processLocale;

function defaultLocale() {
  if (processLocale === undefined) {
    const { LC_ALL, LC_MESSAGES, LANG } = process.env;
    const name = /^[a-z]{2,3}(_[A-Z]{2})?\b/.exec(LC_ALL || LC_MESSAGES || LANG || '')?.[0];
    processLocale = name ? canonical(name.replace('_', '-')) : 'en-US';
  }
  return processLocale;
}

/**
 * The first of `requested` that the service has, or else the default.
 * @returns {{ locale: string, keywords: object, dataLocale: string }} The last is the name of its data.
 */
export function chooseLocale(requested, options, service) {
  options.choice('localeMatcher', ['lookup', 'best fit']);
  const tag = requested.find((candidate) => matchOf(candidate, service));
  const locale = tag === undefined ? defaultLocale() : matchOf(tag, service);
  const asked = tag === undefined ? { __proto__: null } : keywords(tag);
  if (/^en-US-posix\b/.test(tag)) asked.va = 'posix';
  const isPosix = locale === 'en-US' && asked.va === 'posix';
  return { locale, keywords: asked, dataLocale: isPosix ? 'en-US-POSIX' : locale };
}

/** The tag for `resolvedOptions`: a chosen locale, with those of its keywords whose values were `used`. */
export function resolvedTag({ locale, keywords: asked }, used) {
  const kept = Object.entries(asked).filter(([key, value]) => (key === 'va' ? 'posix' : used[key]) === value);
  return kept.length === 0 ? locale : withKeywords(locale, Object.fromEntries(kept));
}

export function supportedLocales(locales, options, service) {
  const requested = getCanonicalLocales(locales);
  new Options(options, `Intl.${service}.supportedLocalesOf`).choice('localeMatcher', ['lookup', 'best fit']);
  return requested.filter((tag) => matchOf(tag, service));
}
