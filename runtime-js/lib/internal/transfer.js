// How a builtin class takes part in `structuredClone` and `postMessage`.
//
// `[kClone]()` describes a copy of the object, and `[kTransfer]()` gives the object up. Both return
// `{ data, deserializeInfo }`: any cloneable value, and `'file:export'` for the class whose static
// `[kDeserialize](data)` makes the object on the other side. An object that moves also has
// `[kCheckTransfer]()`, which runs before anything moves, and throws if the object cannot go now.

import { load } from 'native:loader';

export const kClone = Symbol('messaging_clone_symbol');
export const kTransfer = Symbol('messaging_transfer_symbol');
export const kCheckTransfer = Symbol('messaging_check_transfer_symbol');
export const kDeserialize = Symbol('messaging_deserialize_symbol');

/** For a class whose state is private, so that a clone would silently be an empty object. */
export function refuseCloning(Class) {
  const value = () => {
    throw load('worker_threads/transfer-list.js').dataCloneError('Cannot clone object of unsupported type.');
  };
  Object.defineProperty(Class.prototype, kClone, { value, configurable: true });
}
