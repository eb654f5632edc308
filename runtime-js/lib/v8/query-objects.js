// `v8.queryObjects`: which objects of a class are still alive.

import { load } from 'native:loader';
import { isConfined, objectsInheriting } from 'native:v8';
import { codedError, invalidArgValue } from '../internal/errors.js';
import { validateFunction, validateObject } from '../internal/validators.js';

let hasWarned = false;

/**
 * @param {Function} Class
 * @param {{ format?: 'count' | 'summary' }} [options]
 * @returns {number | string[]} how many live objects inherit from `Class.prototype`, or a line about each
 */
export function queryObjects(Class, options = {}) {
  validateFunction(Class, 'constructor');
  validateObject(options, 'options');
  const format = options.format || 'count';
  if (format !== 'count' && format !== 'summary') throw invalidArgValue('options.format', format);
  if (format === 'summary' && isConfined) {
    // Describing an object runs the script's code on it, which would hand over Coil's own functions.
    const message = "The format 'summary' is not available where permissions or modules are restricted";
    throw codedError(Error, 'ERR_ACCESS_DENIED', message);
  }
  if (!hasWarned) {
    hasWarned = true;
    process.emitWarning(
      'v8.queryObjects() is an experimental feature and might change at any time',
      'ExperimentalWarning',
    );
  }

  const { prototype } = Class;
  const objects = Object(prototype) === prototype ? objectsInheriting(prototype) : [];
  if (format === 'count') return objects.length;
  const { inspect } = load('util/inspect/index.js');
  return objects.map((object) => inspect(object, { depth: 0 }));
}
