// `v8.setFlagsFromString`
import { exposeGc } from 'native:v8';
import { warnNoEffect } from '../internal/no-effect.js';
import { validateString } from '../internal/validators.js';

/** These change only how fast V8 is, or how it spends memory. */
const TUNING =
  /^--(no-?)?(lazy|opt|always-|turbo|maglev|sparkplug|liftoff|wasm-|concurrent-|parallel-|flush-|compilation-cache|use-idle-|(max|min)-semi-space)/;

/** As on Node, `--expose-gc` shows in the contexts that are made later. */
export function setFlagsFromString(flags) {
  validateString(flags, 'flags');
  for (const word of flags.split(/\s+/).filter((each) => each.startsWith('-'))) {
    const name = word.split('=', 1)[0].replaceAll('_', '-');
    if (name === '--expose-gc') exposeGc(true);
    else if (/^--no-?expose-gc$/.test(name)) exposeGc(false);
    else if (!TUNING.test(name)) warnNoEffect(`The V8 flag ${name}`, 'the engine is not V8');
  }
}
