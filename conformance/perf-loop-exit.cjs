// The loop's end is one moment, and events that were ready before a poll are counted.
const { nodeTiming } = performance;

console.log(nodeTiming.loopExit);
let isDone = false;
require('node:fs').stat(__filename, () => {
  isDone = true;
});
(function spin() {
  if (!isDone) setImmediate(spin);
})();

process.on('exit', () => {
  const { loopStart, loopExit, uvMetricsInfo } = nodeTiming;
  const now = performance.now();
  while (performance.now() === now);
  console.log(loopStart < loopExit, loopExit <= now, nodeTiming.loopExit === loopExit);
  console.log(uvMetricsInfo.eventsWaiting > 0, uvMetricsInfo.eventsWaiting <= uvMetricsInfo.events);
});
