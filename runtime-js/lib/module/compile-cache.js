// The engine cannot store bytecode, so the compile cache reports that it is off, as its contract allows.

import { invalidArgType } from '../internal/errors.js';

const compileCacheStatus = Object.freeze({
  __proto__: null,
  FAILED: 0,
  ENABLED: 1,
  ALREADY_ENABLED: 2,
  DISABLED: 3,
});

export const constants = Object.freeze({ __proto__: null, compileCacheStatus });

export function enableCompileCache(options) {
  const directory = typeof options === 'object' ? options?.directory : options;
  if (directory !== undefined && typeof directory !== 'string')
    throw invalidArgType('directory', 'string', directory);
  return { status: compileCacheStatus.FAILED, message: 'Coil has no compile cache' };
}

export function flushCompileCache() {}

export function getCompileCacheDir() {}
