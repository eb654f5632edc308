import { process } from 'native:process';

const FALLBACK = '\nTimeout duration was set to 1.';
const warned = new Set();

/** A delay is too long, negative or not a number. The last two are common, so they warn once. */
export function warnOfDelay(delay) {
  if (delay > 0) {
    process.emitWarning(
      `${delay} does not fit into a 32-bit signed integer.${FALLBACK}`,
      'TimeoutOverflowWarning',
    );
    return;
  }
  const [type, fault] =
    delay < 0 ? ['TimeoutNegativeWarning', 'a negative number'] : ['TimeoutNaNWarning', 'not a number'];
  if (warned.has(type)) return;
  warned.add(type);
  process.emitWarning(`${delay} is ${fault}.${FALLBACK}`, type);
}
