// Turns a call of `test` or `suite` into a task.

import { testFailure } from './failure.js';
import { locationOf } from './location.js';
import { Suite, Test } from './test.js';

/** Any of the name, the options and the function may be left out. */
function readArguments(args) {
  const [first, second, third] =
    typeof args[0] === 'function' || Object(args[0]) === args[0] ? [undefined, ...args] : args;
  const [options, fn] = typeof second === 'function' ? [third, second] : [second, third];
  const body = typeof fn === 'function' ? fn : undefined;
  const name = typeof first === 'string' && first !== '' ? first : body?.name || '<anonymous>';
  return { name, options: typeof options === 'object' ? options : undefined, fn: body };
}

/**
 * @param {'test' | 'suite'} type
 * @param {Function} caller The function that the script called.
 * @returns {Promise<void>} Settles when the task has run; at once inside a suite, which runs its children later.
 */
export function declare(type, parent, args, overrides, caller) {
  const { name, options, fn } = readArguments(args);
  const isLate = parent.isFinished;
  const owner = isLate ? parent.root : parent;
  const task = new (type === 'suite' ? Suite : Test)(
    owner,
    name,
    { ...options, ...overrides },
    locationOf(caller),
    fn,
  );
  const record = owner.root.attempts?.enrol(task);
  task.passedOnAttempt = record?.passed_on_attempt;
  if (record && type === 'test') task.replay(record);
  if (isLate)
    task.fail(testFailure('test could not be started because its parent finished', 'parentAlreadyFinished'));
  for (let marked = task; task.only && marked.parent; marked = marked.parent) {
    marked.containsOnly = true;
    if (marked.parent.type === 'test') break;
    marked.parent.runsOnly ||= owner.root.honoursOnly;
  }
  if (type === 'suite') task.build(fn);
  owner.add(task);
  return parent.type === 'suite' ? Promise.resolve() : task.finished;
}
