// The entries of type `gc`, one for each collection.

import { watchCollections } from 'native:gc_entries';
import { load } from 'native:loader';
import { PERMIT, PerformanceNodeEntry } from './entry.js';
import { publish } from './timeline.js';

function warnOfAccessor() {
  const message = 'Custom PerformanceEntry accessors are deprecated. Please use the detail property.';
  load('util/deprecate.js').warnDeprecated(message, 'DEP0152');
}

/**
 * Gives `entry` a deprecated copy of one field of its `detail`.
 * @param {PerformanceNodeEntry} entry
 * @param {'kind' | 'flags'} name
 */
function defineAlias(entry, name) {
  let value = entry.detail[name];
  Object.defineProperty(entry, name, {
    enumerable: true,
    configurable: true,
    get() {
      warnOfAccessor();
      return value;
    },
    set(newValue) {
      warnOfAccessor();
      value = newValue;
    },
  });
}

/** @type {(startTime: number, duration: number, kind: number, flags: number) => void} */
function record(startTime, duration, kind, flags) {
  const fields = { name: 'gc', entryType: 'gc', startTime, duration, detail: { kind, flags } };
  const entry = new PerformanceNodeEntry(PERMIT, fields);
  defineAlias(entry, 'kind');
  defineAlias(entry, 'flags');
  publish(entry);
}

/** @param {boolean} isWatched Whether any observer wants the entries. */
export function setGcWatched(isWatched) {
  watchCollections(isWatched ? record : undefined);
}
