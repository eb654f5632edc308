// `util.callbackify`

import { codedError } from '../internal/errors.js';
import { validateFunction } from '../internal/validators.js';

/** A callback could not tell a falsy reason from success. */
function reportRejection(callback, reason) {
  callback(
    reason ||
      codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value', { reason }),
  );
}

export function callbackify(original) {
  validateFunction(original, 'original');

  function withCallback(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    // On a tick, what the callback throws is an uncaught exception and not a rejection.
    Reflect.apply(original, this, args).then(
      (result) => process.nextTick(callback, null, result),
      (reason) => process.nextTick(reportRejection, callback, reason),
    );
  }

  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === 'number') properties.length.value += 1;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(withCallback, properties);
}
