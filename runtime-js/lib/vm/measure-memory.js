// `vm.measureMemory`

import { weakEntries } from 'native:util';
import { collectGarbage } from 'native:v8';
import { measureRealms } from 'native:vm';
import { validateObject, validateOneOf } from '../internal/validators.js';
import { getHeapStatistics } from '../v8/heap.js';
import { realms } from './context.js';
import { warnExperimental } from './options.js';

const figure = (bytes, unattributed) => ({
  jsMemoryEstimate: bytes,
  jsMemoryRange: [bytes, bytes + unattributed],
});

export function measureMemory(options = {}) {
  warnExperimental('vm.measureMemory');
  validateObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options;
  validateOneOf(mode, 'options.mode', ['summary', 'detailed']);
  validateOneOf(execution, 'options.execution', ['default', 'eager']);
  // V8 measures in its next collection, and either kind of `execution` allows that to be now.
  collectGarbage();
  const used = getHeapStatistics().used_heap_size;
  if (mode === 'summary') return Promise.resolve({ total: figure(used, 0) });

  const sizes = measureRealms(weakEntries(realms).map(([, realm]) => realm));
  const attributed = sizes.reduce((sum, bytes) => sum + bytes);
  const unattributed = Math.max(0, used - attributed);
  const [current, ...other] = sizes.map((bytes) => figure(bytes, unattributed));
  return Promise.resolve({ total: figure(attributed, unattributed), current, other });
}
