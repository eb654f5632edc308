import { now } from 'native:perf_hooks';
import { invalidArgType } from '../internal/errors.js';
import { validateFunction, validateObject } from '../internal/validators.js';
import { PERMIT, PerformanceNodeEntry } from './entry.js';
import { RecordableHistogram } from './histogram.js';
import { publish } from './timeline.js';

export function timerify(fn, options = {}) {
  validateFunction(fn, 'fn');
  validateObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined && !(histogram instanceof RecordableHistogram)) {
    throw invalidArgType('options.histogram', 'RecordableHistogram', histogram);
  }

  function timed(...args) {
    const startTime = now();
    const finish = () => {
      const duration = now() - startTime;
      histogram?.record(Math.max(1, Math.ceil(duration * 1e6)));
      const fields = { name: fn.name, entryType: 'function', startTime, duration, detail: args };
      publish(Object.assign(new PerformanceNodeEntry(PERMIT, fields), args));
    };
    const result = new.target ? Reflect.construct(fn, args, fn) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }

  return Object.defineProperties(timed, {
    length: { value: fn.length, enumerable: true },
    name: { value: `timerified ${fn.name}`, enumerable: true },
  });
}
