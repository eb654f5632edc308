// Where entries are kept, and who hears of new ones.

export const buffers = { mark: [], measure: [], resource: [] };

/** Each is called with every new entry. */
export const subscribers = new Set();

export function publish(entry) {
  for (const subscriber of subscribers) subscriber(entry);
}

/** Those of `entries` with this name and type, where given, in order of their start. */
export function selectEntries(entries, name, type) {
  const isWanted = (entry) =>
    (name ?? entry.name) === entry.name && (type ?? entry.entryType) === entry.entryType;
  return entries.filter(isWanted).sort((a, b) => a.startTime - b.startTime);
}

export const findEntries = (name, type) => selectEntries(Object.values(buffers).flat(), name, type);

export function clearEntries(type, name) {
  buffers[type] = name === undefined ? [] : buffers[type].filter((entry) => entry.name !== name);
}
