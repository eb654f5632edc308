// The methods of the protocol's `Profiler` domain that measure coverage.

import { startPrecise, stopPrecise, takeBestEffort, takePrecise } from 'native:coverage';
import { INVALID_PARAMS, ProtocolError } from './errors.js';

/** @param {() => boolean} isEnabled Whether the session has enabled the domain. */
export function coverageMethods(isEnabled) {
  let isStarted = false;
  const requireEnabled = () => {
    if (!isEnabled()) throw new ProtocolError('Profiler is not enabled');
  };
  return {
    startPreciseCoverage({ callCount = false, detailed = false }) {
      if (typeof callCount !== 'boolean' || typeof detailed !== 'boolean')
        throw new ProtocolError('Invalid parameters', INVALID_PARAMS);
      requireEnabled();
      isStarted = true;
      return { timestamp: startPrecise(callCount, detailed) };
    },

    stopPreciseCoverage() {
      requireEnabled();
      if (isStarted) stopPrecise();
      isStarted = false;
    },

    takePreciseCoverage() {
      const json = isStarted && takePrecise();
      if (!json) throw new ProtocolError('Precise coverage has not been started.');
      return JSON.parse(json);
    },

    getBestEffortCoverage: () => JSON.parse(takeBestEffort()),
  };
}
