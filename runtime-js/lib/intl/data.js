// Unicode's locale data, which `tools/locale-data.mjs` packs. A locale holds only what differs from its parent.

import { archived, maximalTag } from 'native:intl';

/** A value that hides the one that a locale would inherit. */
const NONE = '∅∅∅';
const MOST_REMEMBERED = 256;

/** `create`, called once for each key. Scripts choose the keys, so it forgets them when there are many. */
export function memoized(create) {
  const made = new Map();
  return (key, ...rest) => {
    let value = made.get(key);
    if (value === undefined) {
      value = create(key, ...rest);
      if (made.size >= MOST_REMEMBERED) made.clear();
      made.set(key, value);
    }
    return value;
  };
}

/** A table's entry for a key that a script chose, which may be `constructor`. */
export const entryOf = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

/** A table that belongs to no one locale. */
export const data = memoized((name) => JSON.parse(archived(name, name)));

const languageOf = (locale) => locale.split('-', 1)[0];
const ownData = memoized((_, topic, name) =>
  JSON.parse(archived(`${topic}/${languageOf(name)}`, name) ?? null),
);

/** A locale's name, and those of the locales that it inherits from. */
const lineageOf = memoized((name) => {
  if (name === 'root') return [name];
  const { bundles, aliases, parents } = data('locales');
  const alias = entryOf(aliases, name);
  if (alias) return lineageOf(alias);
  // A region that has no data of its own may still imply a script.
  const likely = /^\w+-[A-Z]{2}$/.test(name) && !bundles.includes(` ${name} `) ? maximalTag(name) : undefined;
  if (likely && likely !== name) return lineageOf(likely);
  const parent = entryOf(parents, name) ?? name.slice(0, Math.max(name.lastIndexOf('-'), 0));
  return [name, ...lineageOf(parent || 'root')];
});

/** A table's entry for a locale, or for the longest start of its name. */
export function closestEntry(table, locale) {
  const end = locale.lastIndexOf('-');
  return entryOf(table, locale) ?? (end < 0 ? undefined : closestEntry(table, locale.slice(0, end)));
}

/** What a locale has or inherits on one topic. A path has slashes between its keys. */
class Resources {
  #sources;
  #first = memoized((path) => this.layers(path, 1)[0] ?? NONE);

  constructor(topic, locale) {
    this.#sources = lineageOf(locale)
      .map((name) => ownData(`${topic}/${name}`, topic, name))
      .filter(Boolean);
  }

  /** Each value at a path, the locale's own first. An alias, `{ $: path }`, starts the search again. */
  layers(path, most = Infinity) {
    const keys = path.split('/');
    const found = [];
    for (const source of this.#sources) {
      let value = source;
      for (let depth = 0; depth < keys.length && value !== undefined; depth++) {
        value = entryOf(value, keys[depth]);
        if (value?.$ === undefined) continue;
        return [...found, ...this.layers([value.$, ...keys.slice(depth + 1)].join('/'), most)];
      }
      if (value !== undefined && found.push(value) >= most) break;
    }
    return found;
  }

  get(path) {
    const value = this.#first(path);
    return value === NONE ? undefined : value;
  }

  /** A table of strings, with those that it inherits. */
  table(path) {
    return Object.assign({ __proto__: null }, ...this.layers(path).reverse());
  }
}

const resourcesByKey = memoized((_, topic, locale) => new Resources(topic, locale));

/** @param {'dates' | 'numbers' | 'words' | 'currencies' | 'units' | 'zones' | 'regions' | 'languages'} topic */
export const resources = (topic, locale) => resourcesByKey(`${topic}/${locale}`, topic, locale);
