// Where entries are kept, and who hears of new ones.

export const buffers = { mark: [], measure: [], resource: [] };

/** Each is called with every new entry. */
export const subscribers = new Set();

export function publish(entry) {
  if (subscribers.size === 0) return;
  for (const subscriber of subscribers) subscriber(entry);
}

const byStart = (a, b) => a.startTime - b.startTime;
const named = (entries, name) =>
  name === undefined ? entries : entries.filter((entry) => entry.name === name);

/** Those of `entries` with this name and type, where given, in order of their start. */
export function selectEntries(entries, name, type) {
  return named(entries, name)
    .filter((entry) => type === undefined || entry.entryType === type)
    .sort(byStart);
}

/** As `selectEntries`, of all that are kept. It reads only the buffer of `type`, and copies only what matches. */
export function findEntries(name, type) {
  const types = Object.keys(buffers).filter((it) => type === undefined || it === type);
  return types.flatMap((it) => named(buffers[it], name)).sort(byStart);
}

export function clearEntries(type, name) {
  buffers[type] = name === undefined ? [] : buffers[type].filter((entry) => entry.name !== name);
}
