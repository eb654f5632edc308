import { collectGarbage } from 'native:v8';
import { warnNoEffect } from '../internal/no-effect.js';
import { validateObject, validateOneOf } from '../internal/validators.js';
import { getHeapStatistics } from '../v8/heap.js';

let hasWarned = false;

/** Contexts share one heap, so there is a total and no figure for each. */
export function measureMemory(options = {}) {
  if (!hasWarned) {
    hasWarned = true;
    process.emitWarning(
      'vm.measureMemory is an experimental feature and might change at any time',
      'ExperimentalWarning',
    );
  }
  validateObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options;
  validateOneOf(mode, 'options.mode', ['summary', 'detailed']);
  validateOneOf(execution, 'options.execution', ['default', 'eager']);
  // V8 measures in its next collection, and either kind of `execution` allows that to be now.
  collectGarbage();
  const { used_heap_size: used, number_of_native_contexts: contextCount } = getHeapStatistics();
  const total = { jsMemoryEstimate: used, jsMemoryRange: [used, used] };
  if (mode === 'summary') return Promise.resolve({ total });

  const isShared = contextCount > 1;
  if (isShared) warnNoEffect("The mode 'detailed' of vm.measureMemory()", 'contexts are measured together');
  const current = { jsMemoryEstimate: used, jsMemoryRange: [isShared ? 0 : used, used] };
  return Promise.resolve({ total, current, other: [] });
}
