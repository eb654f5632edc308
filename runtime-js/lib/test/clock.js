// The real timers, taken before any test can mock them.

import timers from '../timers/index.js';

export const { setTimeout, clearTimeout, setImmediate } = timers;

export const MAX_TIMEOUT = 2 ** 31 - 1;

const { bigint: nanoseconds } = process.hrtime;

/** Returns a function that gives the milliseconds since this call. */
export function stopwatch() {
  const start = nanoseconds();
  return () => Number(nanoseconds() - start) / 1e6;
}
