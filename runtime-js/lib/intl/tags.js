// The syntax of language tags, and their canonical form.

import { canonicalTag, maximalTag, minimalTag } from 'native:intl';
import { data, memoized } from './data.js';

export const LANGUAGE = /^([a-z]{2,3}|[a-z]{5,8})$/i;
export const SCRIPT = /^[a-z]{4}$/i;
export const REGION = /^([a-z]{2}|\d{3})$/i;

/** ICU4X takes no language of five to eight letters. This one is for private use, so no data changes it. */
const STAND_IN = 'qaa';
const LONG_LANGUAGE = /^[a-z]{5,8}(?=-|$)/i;

/** Every `Intl.Locale`, with its tag. */
export const localeTags = new WeakMap();

/** A tag in pieces: its base name, and then each extension with its singleton, as in `u-ca-gregory`. */
function split(tag) {
  const pieces = [];
  for (const subtag of tag.split('-')) {
    const isPrivate = pieces.length > 1 && pieces.at(-1)[0].toLowerCase() === 'x';
    if (pieces.length === 0 || (subtag.length === 1 && !isPrivate)) pieces.push([subtag]);
    else pieces.at(-1).push(subtag);
  }
  return pieces.map((subtags) => subtags.join('-'));
}

/** The part of a tag before its extensions. */
export const baseName = (tag) => split(tag)[0];

/** The subtags of a canonical tag's base name. */
export function subtags(tag) {
  const [language, ...rest] = baseName(tag).split('-');
  const take = (pattern) => (pattern.test(rest[0] ?? '') ? rest.shift() : undefined);
  return { language, script: take(SCRIPT), region: take(REGION), variants: rest };
}

/** The language, script and region of a canonical tag. */
export function withoutVariants(tag) {
  const { language, script, region } = subtags(tag);
  return [language, script, region].filter(Boolean).join('-');
}

const isUnicodeExtension = (piece) => piece.startsWith('u-');

/** The attributes and the keywords of a canonical tag's `-u-` extension. */
function unicodeExtension(tag) {
  const [start, ...pairs] = (split(tag).find(isUnicodeExtension) ?? 'u').split(/-(?=..(?:-|$))/);
  return { start, keywords: Object.fromEntries(pairs.map((pair) => [pair.slice(0, 2), pair.slice(3)])) };
}

/** The keywords of a canonical tag's `-u-` extension. One that is true has an empty value. */
export const keywords = (tag) => (tag.includes('-u-') ? unicodeExtension(tag).keywords : {});

/** The present spelling of a keyword's value. */
export const keywordValue = (key, value) =>
  value === 'true' || value === 'yes' ? '' : (data('keywordAliases')[`${key}-${value}`] ?? value);

/** A canonical tag with these keywords added or replaced. */
export function withKeywords(tag, changes) {
  const { start, keywords: present } = unicodeExtension(tag);
  const pairs = Object.entries({ ...present, ...changes }).map(([key, value]) =>
    [key, keywordValue(key, value)].filter(Boolean).join('-'),
  );
  if (pairs.length === 0) return tag;
  const [base, ...others] = split(tag).filter((piece) => !isUnicodeExtension(piece));
  // Private use comes last, though `y` and `z` follow it in the alphabet.
  const last = others.at(-1)?.startsWith('x-') ? [others.pop()] : [];
  return [base, ...[...others, [start, ...pairs.sort()].join('-')].sort(), ...last].join('-');
}

/** What one of ICU4X's functions makes of a tag, or undefined if the tag is malformed. */
function transformed(change, tag) {
  const isTransform = (piece, index) => index > 0 && /^t-/i.test(piece);
  // A language begins the tag, and may begin its `-t-` extension.
  const eachLanguage = (text, replace) =>
    split(text)
      .map((piece, index) => {
        if (index === 0) return replace(piece, 'base');
        return isTransform(piece, index) ? `t-${replace(piece.slice(2), 'source')}` : piece;
      })
      .join('-');
  const long = { base: undefined, source: undefined };
  const result = change(
    eachLanguage(tag, (text, place) => {
      long[place] = LONG_LANGUAGE.exec(text)?.[0].toLowerCase();
      return text.replace(LONG_LANGUAGE, STAND_IN);
    }),
  );
  return (
    result &&
    eachLanguage(result, (text, place) => (long[place] ? text.replace(STAND_IN, long[place]) : text))
  );
}

export function maximal(tag) {
  const likely = maximalTag(tag) ?? transformed(maximalTag, tag);
  // Where no subtag suggests a language, CLDR takes English.
  return /^und\b/.test(likely) ? maximal(likely.replace('und', 'en')) : likely;
}

export const minimal = (tag) => minimalTag(tag) ?? transformed(minimalTag, tag);

export const canonical = memoized((tag) => {
  const result = canonicalTag(tag) ?? transformed(canonicalTag, tag);
  if (result === undefined) throw new RangeError('Incorrect locale information provided');
  if (!/-[tu]-/.test(result)) return result;
  // ICU4X leaves the values in extensions as they are.
  const renamed = (piece) => (piece.startsWith('t-') ? piece.replace(/-m0-names\b/, '-m0-prprname') : piece);
  return withKeywords(split(result).map(renamed).join('-'), {});
});

export function getCanonicalLocales(locales) {
  if (locales === undefined) return [];
  if (typeof locales === 'string') return [canonical(locales)];
  if (locales === null) throw new TypeError('Cannot convert undefined or null to object');
  const list = localeTags.has(locales) ? [locales] : Object(locales);
  const tags = new Set();
  Array.prototype.forEach.call(list, (item) => {
    if (typeof item !== 'string' && Object(item) !== item)
      throw new TypeError('Language ID should be string or object.');
    tags.add(localeTags.get(item) ?? canonical(`${item}`));
  });
  return [...tags];
}
