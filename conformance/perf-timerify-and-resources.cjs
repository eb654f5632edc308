// `timerify`, resource timings, and the arithmetic of `eventLoopUtilization`.
const { createHistogram, performance, PerformanceObserver } = require('node:perf_hooks');

(async () => {
  const entries = [];
  const histogram = createHistogram();
  const observed = new Promise((resolve) => {
    new PerformanceObserver((list) => entries.push(...list.getEntries()) === 3 && resolve()).observe({ type: 'function' });
  });
  const add = performance.timerify(function add(a, b) { return a + b; }, { histogram });
  const Box = performance.timerify(class Box { full = true; });
  console.log(add.name, add.length, add(1, 2), new Box().full, await performance.timerify(async function later() { return 'done'; })());
  await observed;
  console.log(entries.map(({ name, entryType, detail }) => [name, entryType, detail]), histogram.count);

  const timing = {
    startTime: 10, endTime: 25, finalServiceWorkerStartTime: 0, redirectStartTime: 0, redirectEndTime: 0, postRedirectStartTime: 11,
    finalNetworkRequestStartTime: 15, finalNetworkResponseStartTime: 20, encodedBodySize: 100, decodedBodySize: 400,
    finalConnectionTimingInfo: { domainLookupStartTime: 12, domainLookupEndTime: 13, connectionStartTime: 13, connectionEndTime: 14, secureConnectionStartTime: 0, ALPNNegotiatedProtocol: 'http/1.1' },
  };
  const mark = (cacheMode) => performance.markResourceTiming(timing, 'http://localhost/', 'fetch', globalThis, cacheMode, {}, 200, '');
  console.log(JSON.stringify(mark('')), mark('local').transferSize, performance.getEntriesByType('resource').length);
  performance.clearResourceTimings();
  console.log(performance.getEntriesByType('resource').length);

  console.log(performance.eventLoopUtilization({ idle: 40, active: 20 }, { idle: 10, active: 10 }));
  const { idle, active, utilization } = performance.eventLoopUtilization();
  console.log(utilization === active / (idle + active));
})();
