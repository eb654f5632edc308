// What follows a rejection that nothing handled, under each `--unhandled-rejections` mode.

import { runtimeOptions } from 'native:options';
import { isObserved, runQuietlyAs } from 'native:async_context';
import { load } from 'native:loader';
import { process, raiseUncaught } from 'native:process';
import { settlingDomains } from './capture.js';

const mode = runtimeOptions.errors.unhandledRejections ?? 'throw';
const ids = new WeakMap();
let lastId = 0;

const isErrorLike = (value) => typeof value === 'object' && value !== null && Object.hasOwn(value, 'stack');

/** Runs none of the value's own code, since that may be what is broken. */
function describe(reason) {
  if (typeof reason === 'function') return Function.prototype.toString.call(reason);
  if (typeof reason !== 'object' || reason === null) return String(reason);
  const name = Object.getPrototypeOf(reason)?.constructor?.name;
  return name && !Array.isArray(reason) ? `#<${name}>` : Object.prototype.toString.call(reason);
}

const CAUSES =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

class UnhandledPromiseRejection extends Error {
  code = 'ERR_UNHANDLED_REJECTION';
  name = 'UnhandledPromiseRejection';

  constructor(reason) {
    super(`${CAUSES} The promise rejected with the reason "${describe(reason)}".`);
  }
}

function crash(reason) {
  const isError = isErrorLike(reason) || Error.isError(reason);
  raiseUncaught(isError ? reason : new UnhandledPromiseRejection(reason), 'unhandledRejection');
}

function warn(reason, id) {
  const type = 'UnhandledPromiseRejectionWarning';
  const details = isErrorLike(reason) ? String(reason.stack) : describe(reason);
  process.emitWarning(details, type);
  const advice = new Error(
    `Unhandled promise rejection. ${CAUSES} To terminate the node process on unhandled promise rejection, use the ` +
      'CLI flag `--unhandled-rejections=strict` (see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode). ' +
      `(rejection id: ${id})`,
  );
  advice.name = type;
  if (isErrorLike(reason)) advice.stack = details;
  process.emitWarning(advice);
}

/** A promise that hooks have seen is the running resource meanwhile. */
export function reportUnhandled(promise, reason) {
  const record = isObserved() ? load('async_hooks/promises.js').findRecord(promise) : undefined;
  if (record) runQuietlyAs(record, () => report(promise, reason));
  else report(promise, reason);
}

function report(promise, reason) {
  const id = ++lastId;
  ids.set(promise, id);
  if (mode === 'strict') crash(reason);
  const domain = settlingDomains.get(promise);
  const wasHeard = domain
    ? domain.emit('error', reason)
    : process.emit('unhandledRejection', reason, promise);
  if (mode === 'none' || (wasHeard && mode !== 'warn')) return;
  if (mode === 'throw') return crash(reason);
  warn(reason, id);
  if (mode === 'warn-with-error-code') process.exitCode = 1;
}

/** A rejected promise got its first handler. That is news only if it was reported as unhandled. */
export function reportHandled(promise) {
  const id = ids.get(promise);
  if (!ids.delete(promise) || process.emit('rejectionHandled', promise)) return;
  const warning = new Error(`Promise rejection was handled asynchronously (rejection id: ${id})`);
  process.emitWarning(Object.assign(warning, { name: 'PromiseRejectionHandledWarning', id }));
}
