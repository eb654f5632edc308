// The conversions and the iteration that Web IDL gives to the classes of fetch and WebSocket.

const WIDE_CHARACTER = /[^\0-\xff]/;

export function requireArguments(given, needed, operation) {
  if (given >= needed) return;
  const found = `${given > 0 ? 'only ' : ''}${given} found`;
  throw new TypeError(`${operation}: ${needed} argument${needed === 1 ? '' : 's'} required, but ${found}.`);
}

export function toByteString(value) {
  const text = `${value}`;
  const index = text.search(WIDE_CHARACTER);
  if (index < 0) return text;
  const fault = `the character at index ${index} has a value of ${text.charCodeAt(index)} which is greater than 255`;
  throw new TypeError(`Cannot convert argument to a ByteString because ${fault}.`);
}

export const toUSVString = (value) => `${value}`.toWellFormed();

export function toDictionary(value, operation) {
  if (value === undefined || value === null) return {};
  if (Object(value) === value) return value;
  throw new TypeError(`${operation}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

/** Gives `Class` its iteration methods. `pairsOf(instance)` is asked at each step, so changes show. */
export function addPairIteration(Class, pairsOf) {
  const iteratorPrototype = Object.create(Iterator.prototype, {
    [Symbol.toStringTag]: { value: `${Class.name} Iterator`, configurable: true },
  });
  const steps = new WeakMap();
  iteratorPrototype.next = function next() {
    return steps.get(this)();
  };
  const iterate = (instance, pick) => {
    const iterator = Object.create(iteratorPrototype);
    let index = 0;
    pairsOf(instance);
    steps.set(iterator, () => {
      const pair = pairsOf(instance)[index];
      if (pair) index++;
      return { value: pair && pick(pair), done: !pair };
    });
    return iterator;
  };
  Object.assign(Class.prototype, {
    keys() {
      return iterate(this, (pair) => pair[0]);
    },
    values() {
      return iterate(this, (pair) => pair[1]);
    },
    entries() {
      return iterate(this, (pair) => [pair[0], pair[1]]);
    },
    forEach(callback, thisArg = globalThis) {
      if (typeof callback !== 'function') {
        throw new TypeError(
          `Failed to execute 'forEach' on '${Class.name}': parameter 1 is not of type 'Function'.`,
        );
      }
      for (let index = 0; index < pairsOf(this).length; index++) {
        const [name, value] = pairsOf(this)[index];
        callback.call(thisArg, value, name, this);
      }
    },
  });
  const value = Class.prototype.entries;
  Object.defineProperty(Class.prototype, Symbol.iterator, { value, configurable: true, writable: true });
}

/** For `defineInterface`: shows the getters `names`. */
export const showing = (names) => (instance) =>
  Object.fromEntries(names.map((name) => [name, instance[name]]));
