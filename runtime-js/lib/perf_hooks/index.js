import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';
import { Performance, performance } from './performance.js';

const perfHooks = {
  Performance,
  performance,
  eventLoopUtilization: performance.eventLoopUtilization,
  timerify: performance.timerify,
  createHistogram: function (options) {
    return load('perf_hooks/histogram.js').createHistogram(options);
  },
  monitorEventLoopDelay: (options) => load('perf_hooks/histogram.js').monitorEventLoopDelay(options),
  constants: {
    NODE_PERFORMANCE_GC_MAJOR: 4,
    NODE_PERFORMANCE_GC_MINOR: 1,
    NODE_PERFORMANCE_GC_INCREMENTAL: 8,
    NODE_PERFORMANCE_GC_WEAKCB: 16,
    NODE_PERFORMANCE_GC_FLAGS_NO: 0,
    NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
    NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
    NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
    NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
    NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
    NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
  },
};

defineLazyExports(perfHooks, 'perf_hooks/entry.js', ['PerformanceEntry']);
defineLazyExports(perfHooks, 'perf_hooks/user-timing.js', ['PerformanceMark', 'PerformanceMeasure']);
defineLazyExports(perfHooks, 'perf_hooks/observer.js', [
  'PerformanceObserver',
  'PerformanceObserverEntryList',
]);
defineLazyExports(perfHooks, 'perf_hooks/resource-timing.js', ['PerformanceResourceTiming']);

export default perfHooks;
