// The runtime-wide defaults for choosing between IPv4 and IPv6.

import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';

const SHORTEST_ATTEMPT_MS = 10;

let autoSelectFamily = !runtimeOptions.network.noFamilyAutoselection;
let attemptTimeout = runtimeOptions.network.attemptTimeout ?? 250;

/** Checks the time that one address gets to answer, and raises it to the least allowed. */
export function checkAttemptTimeout(value, name) {
  load('internal/validators.js').validateInt32(value, name, 1);
  return Math.max(value, SHORTEST_ATTEMPT_MS);
}

export function getDefaultAutoSelectFamily() {
  return autoSelectFamily;
}

export function setDefaultAutoSelectFamily(value) {
  load('internal/validators.js').validateBoolean(value, 'value');
  autoSelectFamily = value;
}

export function getDefaultAutoSelectFamilyAttemptTimeout() {
  return attemptTimeout;
}

export function setDefaultAutoSelectFamilyAttemptTimeout(value) {
  attemptTimeout = checkAttemptTimeout(value, 'value');
}
