// The warning for what is accepted and has no effect, where silence could mislead. `docs/compatibility.md` lists each.
import { process } from 'native:process';

const warned = new Set();

function createWarning(subject, reason) {
  const warning = new Error(`${subject} has no effect in Coil: ${reason}`);
  return Object.assign(warning, { name: 'Warning', code: 'COIL_NO_EFFECT' });
}

/**
 * Warns once for each subject.
 * @param {string} subject A flag, a variable, an option or a call.
 * @param {string} reason What happens instead, or what to use.
 */
export function warnNoEffect(subject, reason) {
  if (warned.has(subject)) return;
  warned.add(subject);
  process.emitWarning(createWarning(subject, reason));
}

/** Does not wait for a tick, since the script may exit before one. */
export function warnAtStartUp(subject, reason) {
  process.emit('warning', createWarning(subject, reason));
}
