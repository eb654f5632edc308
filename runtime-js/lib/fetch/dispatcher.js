// Which of `undici`'s dispatchers carries a request. Programs set up proxies, mocks and pools with them.

import { warnNoEffect } from '../internal/no-effect.js';

/** Where `setGlobalDispatcher` leaves one for Node 24, and where newer versions leave the same one unwrapped. */
const GLOBAL = Symbol.for('undici.globalDispatcher.1');
const UNWRAPPED = Symbol.for('undici.globalDispatcher.2');

/** Undefined for Coil's own client. */
export function chooseDispatcher(given) {
  const dispatcher = given ?? globalThis[GLOBAL];
  if (given || !dispatcher || globalThis.WebAssembly) return dispatcher;
  // Merely importing `undici` installs an Agent, whose parser is WebAssembly. That must not break `fetch`.
  if ((globalThis[UNWRAPPED] ?? dispatcher).constructor?.name !== 'Agent') return dispatcher;
  warnNoEffect("undici's global Agent", "it needs WebAssembly, so requests use Coil's own client");
  return undefined;
}
