// While a cycle of `require` holds a module's unfinished exports, reading what they lack gives a warning.

import { kindOf } from 'native:util';

function warnOf(key) {
  // Compiled code asks for this one to learn what kind of module it has.
  if (key === '__esModule') return;
  process.emitWarning(
    `Accessing non-existent property '${String(key)}' of module exports inside circular dependency`,
  );
}

const WARNING_PROTOTYPE = new Proxy(
  {},
  {
    get(target, key, receiver) {
      if (key in target) return Reflect.get(target, key, receiver);
      warnOf(key);
    },
  },
);

const watched = new WeakSet();

export function warnOfMissing(exports) {
  if (typeof exports !== 'object' || exports === null || kindOf(exports) === 'Proxy') return;
  if (Object.getPrototypeOf(exports) !== Object.prototype || exports.__esModule) return;
  if (Reflect.setPrototypeOf(exports, WARNING_PROTOTYPE)) watched.add(exports);
}

export function stopWarning(exports) {
  if (watched.delete(exports) && Object.getPrototypeOf(exports) === WARNING_PROTOTYPE)
    Reflect.setPrototypeOf(exports, Object.prototype);
}
