// The files of `data/`, which `tools/locale-data.mjs` writes.

import { dataFile } from 'native:intl';

const DATA_VERSION = 1;
const files = new Map();

function merge(base, changes) {
  if (changes?.constructor !== Object || base?.constructor !== Object) return changes ?? undefined;
  const merged = { ...base };
  for (const key of Object.keys(changes)) merged[key] = merge(base[key], changes[key]);
  return merged;
}

/** A file whose name has a hyphen, as that of a regional locale does, holds only what differs from the plain one. */
export function data(name) {
  if (!files.has(name)) {
    const own = JSON.parse(dataFile(name));
    if (own.version !== DATA_VERSION) throw new Error(`Locale data for ${name} is in an unknown format`);
    files.set(name, name.includes('-') ? merge(data(name.split('-')[0]), own) : own);
  }
  return files.get(name);
}

/** A table's entry for a key that a script chose, which may be `constructor`. */
export const entryOf = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
