// Upper and lower case in the languages that have rules of their own.

import { getCanonicalLocales } from './tags.js';

/** The combining marks that sit above a letter, and any number of those that do not. */
const ABOVE = String.raw`[\u0300-\u0314\u033d-\u0344\u0346\u034a-\u034c\u0350-\u0352\u0357\u035b\u0363-\u036f\u0483-\u0487\u{1d185}-\u{1d189}]`;
const NOT_ABOVE = String.raw`(?:(?!${ABOVE})\p{Mn})*`;
const pattern = (source) => new RegExp(source, 'gu');

const DOTTED_CAPITAL_I = pattern(String.raw`I(${NOT_ABOVE})\u0307`);
const ACCENTED_CAPITAL_I = pattern(`[IJĮ](?=${NOT_ABOVE}${ABOVE})`);
const KEPT_DOT = pattern(String.raw`(\p{Soft_Dotted}${NOT_ABOVE})\u0307`);

/** Greek capitals have no accents. */
function unaccented(word) {
  // The word for "or" keeps its accent, which tells it from the article.
  if (/^[ήΉ]$/.test(word.normalize())) return 'Ή';
  return (
    word
      .normalize('NFD')
      // An accent on the first of two vowels said that they are apart, and now a diaeresis must.
      .replace(/([αεηιουω][\u0313\u0314]?[\u0300\u0301\u0342][ιυ])(?!\p{Mn})/giu, '$1\u0308')
      .replace(/[\u0300\u0301\u0304\u0306\u0313\u0314\u0342]/g, '')
      .toUpperCase()
      .normalize()
  );
}

/** Each of these leaves the rest of the work to the rules that all languages share. */
const turkicUpper = (text) => text.replaceAll('i', 'İ');
const turkicLower = (text) => text.replace(DOTTED_CAPITAL_I, 'i$1').replaceAll('İ', 'i').replaceAll('I', 'ı');
const UPPER = {
  __proto__: null,
  az: turkicUpper,
  el: (text) => text.replace(/(?:\p{Script=Greek}\p{Mn}*)+/gu, unaccented),
  lt: (text) => text.replace(KEPT_DOT, '$1'),
  tr: turkicUpper,
};
const LOWER = {
  __proto__: null,
  az: turkicLower,
  // A Lithuanian i keeps its dot under an accent.
  lt: (text) =>
    text.replace(/[ÌÍĨ]/g, (letter) => letter.normalize('NFD')).replace(ACCENTED_CAPITAL_I, '$&\u0307'),
  tr: turkicLower,
};

const prepared = (rules, text, locales) =>
  rules[getCanonicalLocales(locales)[0]?.split('-')[0]]?.(text) ?? text;

export const upperCase = (text, locales) => prepared(UPPER, text, locales).toUpperCase();
export const lowerCase = (text, locales) => prepared(LOWER, text, locales).toLowerCase();
