// A breakpoint, and the places that it has been resolved to.

import * as native from 'native:protocol';

/** For each place that has a trap, the breakpoints of every client there. */
const byPlace = new Map();

const keyOf = ({ scriptId, lineNumber, columnNumber }) => `${scriptId}:${lineNumber}:${columnNumber}`;
const setTrap = ({ scriptId, lineNumber, columnNumber }, isSet) =>
  native.setBreakpoint(Number(scriptId), lineNumber, columnNumber, isSet);

export const breakpointsAt = (location) => [...(byPlace.get(keyOf(location)) ?? [])];

export class Breakpoint {
  #locations = [];

  /** `matches` says whether it belongs in a script, and `place` where. */
  constructor({ id, client, matches, place, condition }) {
    Object.assign(this, { id, client, matches, place, condition });
  }

  /** Sets it in `script` if it belongs there, and gives the location that it got. */
  resolve(script) {
    const { scriptId } = script;
    const isSet = this.#locations.some((location) => location.scriptId === scriptId);
    if (isSet || this.place.lineNumber < script.startLine || !this.matches(script)) return undefined;
    const found = native.nextBreakpoint(Number(scriptId), this.place.lineNumber, this.place.columnNumber);
    if (found === undefined) return undefined;
    const location = { scriptId, lineNumber: found[0], columnNumber: found[1] };
    this.#locations.push(location);
    byPlace.set(keyOf(location), new Set([...breakpointsAt(location), this]));
    setTrap(location, true);
    return location;
  }

  /** A condition that throws is not met. A logpoint is a condition that prints. */
  isMet(frame, contextId) {
    if (!this.condition) return true;
    const { ending, value } = native.evaluate(this.condition, { contextId, frame: frame.index });
    return ending === 'returned' && Boolean(value);
  }

  remove() {
    for (const location of this.#locations.splice(0)) {
      const sharers = byPlace.get(keyOf(location));
      sharers.delete(this);
      if (sharers.size > 0) continue;
      byPlace.delete(keyOf(location));
      setTrap(location, false);
    }
  }
}
