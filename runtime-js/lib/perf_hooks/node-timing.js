import { eventsWaiting, loopExit, loopTotals, now, startUpTimes } from 'native:perf_hooks';
import { PERMIT, PerformanceEntry } from './entry.js';

export const MILESTONES = [
  'nodeStart',
  'v8Start',
  'environment',
  'loopStart',
  'loopExit',
  'bootstrapComplete',
];

const READERS = {
  duration: now,
  nodeStart: () => 0,
  v8Start: () => startUpTimes[0],
  environment: () => startUpTimes[1],
  bootstrapComplete: () => startUpTimes[2],
  loopStart: () => loopTotals()[0],
  loopExit,
  idleTime: () => loopTotals()[1],
};

class PerformanceNodeTiming extends PerformanceEntry {
  get uvMetricsInfo() {
    const [, , loopCount, events] = loopTotals();
    return { loopCount, events, eventsWaiting: eventsWaiting() };
  }

  toJSON() {
    return { ...super.toJSON(), ...this };
  }
}

export const nodeTiming = new PerformanceNodeTiming(PERMIT, {
  name: 'node',
  entryType: 'node',
  startTime: 0,
});
for (const [name, get] of Object.entries(READERS)) {
  Object.defineProperty(nodeTiming, name, { get, enumerable: true, configurable: true });
}
