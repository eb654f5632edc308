// The clone algorithm calls these for objects that follow `internal/transfer.js`.

import { load, requireBuiltin } from 'native:loader';
import { kDeserialize } from '../internal/transfer.js';

export { dataCloneError } from './transfer-list.js';

function exportsOf(file) {
  try {
    return file.endsWith('.js') ? load(file) : requireBuiltin(file);
  } catch (cause) {
    throw new Error(`Missing internal module '${file}'`, { cause });
  }
}

/** Makes the object that a `[kClone]` or `[kTransfer]` method described, where `Object.prototype` is `root`. */
export function revive(description, root) {
  if (root !== Object.prototype)
    return load('worker_threads/context-port.js').reviveInContext(description, root);
  const { data, deserializeInfo } = description;
  const [file, name] = deserializeInfo.split(':');
  const Class = exportsOf(file)[name];
  if (typeof Class?.[kDeserialize] !== 'function')
    throw new Error(`Unknown deserialize spec ${deserializeInfo}`);
  return Class[kDeserialize](data);
}
