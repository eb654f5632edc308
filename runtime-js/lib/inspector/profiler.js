// The protocol's `Profiler` domain, on the sampler behind `--cpu-prof`.

import { startProfile, stopProfile } from 'native:diagnostics';
import { coverageMethods } from './coverage.js';
import { ProtocolError, requireParameter } from './errors.js';

/** The domain that is recording. There is one sampler, so there is at most one. */
let recorder;

export function createProfiler() {
  let isEnabled = false;
  let microseconds = 1000;
  const profiler = {
    ...coverageMethods(() => isEnabled),

    enable() {
      isEnabled = true;
    },

    disable() {
      if (isEnabled) profiler.stopPreciseCoverage();
      isEnabled = false;
      if (recorder === profiler) profiler.stop();
    },

    setSamplingInterval(params) {
      if (recorder === profiler) throw new ProtocolError('Cannot change sampling interval when profiling.');
      microseconds = Math.max(Math.round(requireParameter(params, 'interval', 'number')), 1);
    },

    start() {
      if (!isEnabled) throw new ProtocolError('Profiler is not enabled');
      if (recorder === profiler) return;
      if (recorder !== undefined) throw new ProtocolError('Another session is recording a profile');
      startProfile(microseconds);
      recorder = profiler;
    },

    stop() {
      if (recorder !== profiler) throw new ProtocolError('No recording profiles found');
      recorder = undefined;
      return { profile: JSON.parse(stopProfile()) };
    },
  };
  return profiler;
}
