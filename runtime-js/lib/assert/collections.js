// Deep comparison of sets and maps, whose members have no order to go by.

/** Pairs each of `wanted` with a different one of `candidates`. Members in the same or the reverse order take linear time. */
function pairOff(candidates, wanted, matches) {
  let first = 0;
  let last = candidates.length - 1;
  for (const item of wanted) {
    if (first > last) return false;
    if (matches(candidates[first], item)) {
      first++;
      continue;
    }
    let index = last;
    while (index > first && !matches(candidates[index], item)) index--;
    if (index === first) return false;
    candidates[index] = candidates[last--];
  }
  return true;
}

const sizesAgree = (comparison, a, b) => (comparison.partial ? a.size >= b.size : a.size === b.size);

export function sameSets(comparison, a, b) {
  if (!sizesAgree(comparison, a, b)) return false;
  const unshared = (set, other) => [...Set.prototype.values.call(set)].filter((item) => !other.has(item));
  const wanted = unshared(b, a);
  return (
    wanted.length === 0 || pairOff(unshared(a, b), wanted, (ours, theirs) => comparison.equal(ours, theirs))
  );
}

export function sameMaps(comparison, a, b) {
  if (!sizesAgree(comparison, a, b)) return false;
  const settled = new Set();
  const wanted = [];
  for (const [key, value] of Map.prototype.entries.call(b)) {
    if (a.has(key) && comparison.equal(a.get(key), value)) settled.add(key);
    else if (comparison.loose || typeof key === 'object') wanted.push([key, value]);
    else return false;
  }
  if (wanted.length === 0) return true;
  const candidates = [...Map.prototype.entries.call(a)].filter(([key]) => !settled.has(key));
  return pairOff(
    candidates,
    wanted,
    (ours, theirs) => comparison.equal(ours[0], theirs[0]) && comparison.equal(ours[1], theirs[1]),
  );
}
