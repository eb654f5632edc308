// `Storage`, whose items are also its properties.

import { load, requireBuiltin } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { process } from 'native:process';
import { codedError, invalidArgValue } from '../internal/errors.js';
import { INSPECT, defineInterface } from '../internal/web-idl/interface.js';
import { createSlot } from '../internal/web-idl/slot.js';

process.emitWarning(
  'Web Storage is an experimental feature and might change at any time',
  'ExperimentalWarning',
);

const slot = createSlot('Storage');

function storeFor(storage, method, given, needed) {
  const store = slot.of(storage);
  if (given >= needed) return store;
  const count = needed === 1 ? '1 argument' : `${needed} arguments`;
  throw codedError(
    TypeError,
    'ERR_MISSING_ARGS',
    `Failed to execute '${method}' on 'Storage': ${count} required`,
  );
}

export class Storage {
  constructor() {
    throw Object.assign(new TypeError('Illegal constructor'), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
  }

  get length() {
    return slot.of(this).count();
  }

  clear() {
    slot.of(this).clear();
  }

  getItem(key) {
    return storeFor(this, 'getItem', arguments.length, 1).get(`${key}`);
  }

  key(index) {
    return storeFor(this, 'key', arguments.length, 1).keyAt(index >>> 0);
  }

  removeItem(key) {
    storeFor(this, 'removeItem', arguments.length, 1).delete(`${key}`);
  }

  setItem(key, value) {
    storeFor(this, 'setItem', arguments.length, 2).set(`${key}`, `${value}`);
  }

  [INSPECT](depth, options, inspect) {
    if (!slot.has(this)) return this;
    return depth < 0 ? '[Storage]' : `Storage ${inspect({ ...this }, options)}`;
  }
}

defineInterface(Storage);

/** @type {(location: string) => Storage} */
function createStorage(location) {
  const store = new (load('webstorage/store.js').Store)(location);
  const target = Object.create(Storage.prototype);
  // An item never hides a member of the prototype.
  const itemOf = (key) => (typeof key === 'symbol' || key in target ? null : store.get(key));
  const write = (key, value) => {
    store.set(key, `${value}`);
    return true;
  };
  const storage = new Proxy(target, {
    get: (_, key, receiver) => itemOf(key) ?? Reflect.get(target, key, receiver),
    has: (_, key) => key in target || itemOf(key) !== null,
    ownKeys: () => [...store.keys().filter((key) => !(key in target)), ...Reflect.ownKeys(target)],
    preventExtensions: () => false,
    set: (_, key, value, receiver) =>
      typeof key === 'string' && receiver === storage
        ? write(key, value)
        : Reflect.set(target, key, value, receiver),
    getOwnPropertyDescriptor(_, key) {
      const value = itemOf(key);
      if (value === null) return Reflect.getOwnPropertyDescriptor(target, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
    defineProperty(_, key, descriptor) {
      if (typeof key === 'symbol') return Reflect.defineProperty(target, key, descriptor);
      return 'value' in descriptor && descriptor.configurable !== false && write(key, descriptor.value);
    },
    deleteProperty(_, key) {
      if (itemOf(key) !== null) store.delete(key);
      return Reflect.deleteProperty(target, key);
    },
  });
  return slot.attach(storage, store);
}

export const createSessionStorage = () => createStorage(':memory:');

export function createLocalStorage() {
  const file = runtimeOptions.globals.localStorageFile;
  if (file === undefined)
    throw invalidArgValue('--localstorage-file', '', 'is an invalid localStorage location');
  return createStorage(file === ':memory:' ? file : requireBuiltin('path').resolve(file));
}
