// `--heapsnapshot-signal` and `--heapsnapshot-near-heap-limit`, on the main thread.

import { hasMemoryLimit, writeSnapshotForSignal } from 'native:heap';
import { runtimeOptions } from 'native:options';
import { process, signalNumber } from 'native:process';
import { codedError } from '../internal/errors.js';
import { warnAtStartUp } from '../internal/no-effect.js';

export function startFromFlags() {
  if (runtimeOptions.heap.nearLimit > 0 && !hasMemoryLimit)
    warnAtStartUp('--heapsnapshot-near-heap-limit', 'set a limit with --max-memory');
  const signal = runtimeOptions.heap.snapshotSignal;
  if (signal === undefined) return;
  if (signalNumber(signal) === undefined)
    throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  process.on(signal, () => writeSnapshotForSignal());
}
