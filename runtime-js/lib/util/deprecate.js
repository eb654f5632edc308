// `util.deprecate`

import { runtimeOptions } from 'native:options';
import { validateString } from '../internal/validators.js';

const reportedCodes = new Set();

/** Emits a `DeprecationWarning`, unless one with this code has been emitted already. */
export function warnDeprecated(message, code) {
  if (reportedCodes.has(code)) return;
  reportedCodes.add(code);
  process.emitWarning(message, 'DeprecationWarning', code);
}

/** As `warnDeprecated`, but only with `--pending-deprecation`. */
export function warnPending(message, code) {
  if (runtimeOptions.errors.pendingDeprecation) warnDeprecated(message, code);
}

/** Wraps a function or a class so that its first use emits a `DeprecationWarning`. */
export function deprecate(fn, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) validateString(code, 'code');
  let hasWarned = false;

  function deprecated(...args) {
    if (!hasWarned && !process.noDeprecation) {
      hasWarned = true;
      if (code === undefined) process.emitWarning(message, 'DeprecationWarning', deprecated);
      else warnDeprecated(message, code);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }

  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, fn);
    if (fn.prototype) deprecated.prototype = fn.prototype;
    Object.defineProperty(deprecated, 'length', { value: fn.length });
  }
  return deprecated;
}
