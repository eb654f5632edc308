// What synchronous and asynchronous loader hooks have in common: the order of calls, and their checks.

import { codedError, describeValue, invalidReturnValue } from '../internal/errors.js';

function invalidProperty(expected, hookName, property, value) {
  const message = `Expected ${expected} to be returned for the "${property}" from the "${hookName}" hook but got ${describeValue(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
}

const isSource = (value) =>
  typeof value === 'string' || ArrayBuffer.isView(value) || value instanceof ArrayBuffer;

function checkResult(step, result, reachedNext, isAsync) {
  if (result === null || typeof result !== 'object') throw invalidReturnValue('an object', step, result);
  if (!reachedNext && !result.shortCircuit) {
    if (!isAsync) throw invalidProperty('true', step, 'shortCircuit', result.shortCircuit);
    const message = `"${step}" did not call the next hook in its chain and did not explicitly signal a short circuit. If this is intentional, include \`shortCircuit: true\` in the hook's return.`;
    throw codedError(Error, 'ERR_LOADER_CHAIN_INCOMPLETE', message);
  }
  const { url, format, source } = result;
  if (format != null && typeof format !== 'string') throw invalidProperty('a string', step, 'format', format);
  if (step === 'resolve' && typeof url !== 'string') throw invalidProperty('a URL string', step, 'url', url);
  if (step === 'load' && source != null && !isSource(source)) {
    throw invalidProperty('a string, an ArrayBuffer, or a TypedArray', step, 'source', source);
  }
  return result;
}

/**
 * A function that runs the `step` of each of `hooks`, the newest first, and ends in `last`.
 * @param {'resolve' | 'load'} step
 * @param {boolean} isAsync Whether the hooks may return promises.
 */
export function chainOf(hooks, step, last, isAsync) {
  const link = (next, hook) => (subject, context) => {
    let reachedNext = false;
    const callNext = (nextSubject, changes) => {
      reachedNext = true;
      return next(nextSubject, { ...context, ...changes });
    };
    const check = (result) => checkResult(step, result, reachedNext, isAsync);
    const call = () => hook(subject, context, callNext);
    return isAsync ? Promise.try(call).then(check) : check(call());
  };
  return hooks
    .map((hook) => hook[step])
    .filter(Boolean)
    .reduce(link, last);
}
