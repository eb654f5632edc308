// The exceptions of Web Crypto.

import { load } from 'native:loader';

const exception = (name) => (message, cause) =>
  new (load('internal/dom-exception.js').DOMException)(message, cause === undefined ? name : { name, cause });

export const dataError = exception('DataError');
export const invalidAccess = exception('InvalidAccessError');
export const notSupported = exception('NotSupportedError');
export const operationError = exception('OperationError');
export const syntaxError = exception('SyntaxError');

/** For the `catch` of a native job. */
export function operationFailed(cause) {
  throw operationError('The operation failed for an operation-specific reason', cause);
}

/** The `ArrayBuffer` that a native job makes. Its `Buffer` always covers the whole of it. */
export const resultOf = (job) => job.then((bytes) => bytes.buffer, operationFailed);
