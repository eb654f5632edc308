import { loopTotals, now } from 'native:perf_hooks';

const share = (idle, active) => ({ idle, active, utilization: active / (idle + active) });

export const hasLoopStarted = () => loopTotals()[0] >= 0;

/** The loop's idle and active time: in all, since `later`, or between `earlier` and `later`. */
export function eventLoopUtilization(later, earlier) {
  const [start, idle] = loopTotals();
  if (start < 0) return { idle: 0, active: 0, utilization: 0 };
  if (earlier) return share(later.idle - earlier.idle, later.active - earlier.active);
  const active = now() - start - idle;
  return share(idle - (later?.idle ?? 0), active - (later?.active ?? 0));
}
