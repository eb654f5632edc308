import { load } from 'native:loader';
import { cloneValue } from 'native:worker_threads';
import { transferOptionOf } from './transfer-list.js';

export function structuredClone(value, options = undefined) {
  if (arguments.length === 0)
    throw load('internal/errors.js').missingArgs('The value argument must be specified');
  return cloneValue(value, transferOptionOf(options));
}
