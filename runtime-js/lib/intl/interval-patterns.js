// CLDR's patterns for ranges of dates, such as `MMM d – d, y`. A skeleton has one for each largest field that differs.

import { resources } from './data.js';
import { mapFields, tokensOf } from './skeletons.js';

/** The letters of CLDR's keys for each field that can differ. */
const KEY_LETTERS = { G: 'G', y: 'y', M: 'M', d: 'd', a: 'Ba', h: 'Hh', m: 'm' };
/** The letters that show each field, from the largest. */
const LEVELS = ['G', 'yYuUr', 'ML', 'dEec', 'a', 'hHkK', 'm', 's', 'S'];
const OTHER_FIELD = 0x1000;
const OTHER_KIND = 0x100;

/** Whether a pattern or a skeleton shows a field, or one that is smaller. */
export function reaches(pattern, field) {
  const letters = LEVELS.slice(LEVELS.findIndex((level) => level[0] === field)).join('');
  return tokensOf(pattern).some(({ letter }) => letter && letters.includes(letter));
}

function widthsOf(skeleton) {
  const widths = { __proto__: null };
  for (const letter of skeleton) widths[letter] = (widths[letter] ?? 0) + 1;
  return widths;
}

function distanceBetween(wanted, offered) {
  let distance = 0;
  for (const letter of Object.keys({ ...wanted, ...offered })) {
    const [a, b] = [wanted[letter], offered[letter]];
    if (a === undefined || b === undefined) distance += OTHER_FIELD;
    else distance += letter === 'M' && a > 2 !== b > 2 ? OTHER_KIND : Math.abs(a - b);
  }
  return distance;
}

/** The letters that CLDR's skeletons have in place of others. */
const usual = (skeleton) => skeleton.replaceAll('z', 'v').replaceAll('k', 'H').replaceAll('K', 'h');

/** A pattern of the skeleton `found`, with the letters and the greater widths of the one that was `wanted`. */
function adjusted(pattern, wanted, found) {
  const [wantedWidths, foundWidths] = [widthsOf(wanted), widthsOf(found)];
  return mapFields(pattern, ({ letter, length }) => {
    const own = [...'zkK'].find((other) => wantedWidths[other] && usual(other) === letter) ?? letter;
    const key = own === 'L' ? 'M' : own;
    return own.repeat(foundWidths[key] === length ? Math.max(length, wantedWidths[key] ?? 0) : length);
  });
}

export class IntervalPatterns {
  #layers;
  #skeletons;

  constructor(locale, calendar) {
    this.#layers = resources('dates', locale).layers(`${calendar}/intervalFormats`);
    this.#skeletons = [...new Set(this.#layers.flatMap(Object.keys))].filter((key) => key !== 'fallback');
    /** How to join two whole dates. */
    this.fallback = this.#layers.find((layer) => layer.fallback).fallback;
  }

  /** By the field that differs, the patterns for a skeleton of a time. It is undefined if the locale has no such fields. */
  ofTime(skeleton) {
    const found = this.#closest(skeleton);
    if (found === undefined) return undefined;
    const pattern = (field) =>
      this.#listed(found, field) ??
      (field === 'a' && reaches(found, 'a') ? this.#listed(found, 'h') : undefined);
    return Object.fromEntries(
      [...'mha'].map((field) => [field, pattern(field) && adjusted(pattern(field), skeleton, found)]),
    );
  }

  /** As `ofTime`. A range across months or years shows them, even if the skeleton does not. */
  ofDate(skeleton) {
    let [wanted, found] = [skeleton, this.#closest(skeleton)];
    if (found === undefined) return undefined;
    const isExact = distanceBetween(widthsOf(wanted), widthsOf(found)) === 0;
    const patterns = {};
    let hasGainedMonth = false;
    for (const field of 'dMyG') {
      let [pattern, source] = [this.#listed(found, field), found];
      if (pattern === undefined && reaches(found, field)) {
        const longer = [field + wanted, field + found];
        pattern = this.#listed(longer[1], field);
        const similar = pattern === undefined && isExact ? this.#closest(longer[1]) : undefined;
        if (similar) pattern = this.#listed(similar, field);
        // Once the month has been added, larger fields are added to that.
        hasGainedMonth ||= field === 'M';
        if (hasGainedMonth) [wanted, found] = longer;
        source = similar ?? found;
      }
      patterns[field] = pattern && adjusted(pattern, wanted, source);
    }
    return patterns;
  }

  #listed(skeleton, field) {
    for (const layer of this.#layers) {
      const letter = [...KEY_LETTERS[field]].find((key) => layer[skeleton]?.[key]);
      if (letter) return layer[skeleton][letter];
    }
    return undefined;
  }

  /** The locale's skeleton with the same fields and the most similar widths. */
  #closest(skeleton) {
    const wanted = widthsOf(usual(skeleton));
    let best = { distance: OTHER_FIELD };
    for (const key of this.#skeletons) {
      const distance = distanceBetween(wanted, widthsOf(key));
      if (distance < best.distance) best = { distance, key };
    }
    return best.key;
  }
}
