// How `net`, `dns` and `http` report timings without loading `perf_hooks`.

/**
 * The entry types that an observer is watching now. `PerformanceObserver` keeps it up to date.
 * @type {Map<string, (name: string, startTime: number, duration: number, detail: object) => void>}
 */
export const entryRecorders = new Map();

/** Spares each request a look at the map, in a program that has never had an observer. */
export let wasAnyRecorded = false;

export function setEntryRecorder(type, record) {
  entryRecorders.set(type, record);
  wasAnyRecorded = true;
}

/** Starts to time an operation, if anybody watches `type`. Call the result with its `detail` at the end. */
export function startEntry(type, name) {
  if (!entryRecorders.has(type)) return undefined;
  const startTime = performance.now();
  return (detail) => entryRecorders.get(type)?.(name, startTime, performance.now() - startTime, detail);
}
