// A stream calls `_read` or `_write`, and is answered once: while the call is on the stack, or after it has returned.
// Each side keeps its place in that exchange as one of four steps, which link to the steps that can follow.
//
//   CALLING ──answered──▶ ANSWERED_EARLY ──returned──▶ IDLE
//      └─────returned──▶ AWAITING ────────answered──▶ IDLE

/**
 * @typedef {object} Step
 * @property {boolean} isOwed The answer has not come.
 * @property {boolean} isEarly What happens now must not reach listeners or callbacks yet: their caller is on the stack.
 * @property {Step} answered
 * @property {Step} returned
 */

/** @returns {Step} */
function step(isOwed, isEarly, answered, returned) {
  const made = { isOwed, isEarly };
  // The links form cycles, and are hidden so that a stream can be given to `JSON.stringify`.
  return Object.defineProperties(made, {
    answered: { value: answered ?? made },
    returned: { value: returned ?? made },
  });
}

const IDLE = step(false, false);
const AWAITING = step(true, false, IDLE);
/** A new stream starts here too, since nobody has had the chance to listen to it. */
export const ANSWERED_EARLY = step(false, true, undefined, IDLE);
export const CALLING = step(true, true, ANSWERED_EARLY, AWAITING);

/**
 * Shows `state.exchange` as the two flags that packages read and write.
 * @param {'reading' | 'writing'} owedName
 */
export function defineExchangeFlags(prototype, owedName) {
  const flag = (fact, otherFact) => ({
    configurable: true,
    get() {
      return this.exchange?.[fact];
    },
    set(value) {
      this.exchange = [IDLE, AWAITING, ANSWERED_EARLY, CALLING].find(
        (each) => each[fact] === Boolean(value) && each[otherFact] === this.exchange[otherFact],
      );
    },
  });
  Object.defineProperties(prototype, {
    [owedName]: flag('isOwed', 'isEarly'),
    sync: flag('isEarly', 'isOwed'),
  });
}
