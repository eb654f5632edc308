// Adds up what several processes report of one script, with the results that Node's runner gets.

const placeOf = ({ startOffset, endOffset }) => `${startOffset}-${endOffset}`;
const contains = (outer, inner) =>
  outer.startOffset <= inner.startOffset && inner.endOffset <= outer.endOffset;

/** A range that did not run stays only as far as it did not run in either. */
function mergeRanges(earlier, later) {
  const byPlace = new Map(earlier.toReversed().map((range) => [placeOf(range), range]));
  const missed = earlier.filter((range) => range.count === 0);
  const merged = new Set(earlier.filter((range) => range.count > 0));
  for (const range of later) {
    const same = byPlace.get(placeOf(range));
    if (same) {
      same.count += range.count;
      merged.add(same);
    } else if (range.count > 0) merged.add(range);
    else {
      for (const other of missed.filter(({ count }) => count === 0)) {
        if (contains(other, range)) merged.add(range);
        else if (contains(range, other)) merged.add(other);
      }
    }
  }
  return [...merged];
}

export class MergedScript {
  /** In the order of their first reports. A bundle may hold one function of a source several times. */
  functions = [];
  #byIdentity = new Map();

  add(functions) {
    const identify = ({ functionName, ranges }) => `${placeOf(ranges[0])} ${functionName}`;
    const added = [];
    for (const fn of functions) {
      const known = this.#byIdentity.get(identify(fn));
      if (!known) added.push(fn);
      else if (fn.isBlockCoverage) {
        known.ranges = known.isBlockCoverage ? mergeRanges(known.ranges, fn.ranges) : fn.ranges;
        known.isBlockCoverage = true;
      }
    }
    for (const fn of added) {
      this.functions.push(fn);
      if (!this.#byIdentity.has(identify(fn))) this.#byIdentity.set(identify(fn), fn);
    }
  }
}
