import { validateObject, validateOneOf } from '../internal/validators.js';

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
  const { heapUsed } = process.memoryUsage();
  const total = { jsMemoryEstimate: heapUsed, jsMemoryRange: [heapUsed, heapUsed] };
  return Promise.resolve(mode === 'summary' ? { total } : { total, current: { ...total }, other: [] });
}
