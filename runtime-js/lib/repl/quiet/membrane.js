// Read-only stand-ins for a program's objects, for code in a scratch realm. That code never holds an original.

import { kindOf } from 'native:util';
import { roleOfGetter } from './getters.js';
import { isOpaque, isPrimitive } from './reflect.js';
import { entriesOf, patternOf, sizeOf, timeOf } from './slots.js';

const { apply, defineProperty, get, getOwnPropertyDescriptor, getPrototypeOf, has, isExtensible, ownKeys } =
  Reflect;
const { setPrototypeOf } = Object;

/** A primitive, so that it leads nowhere. */
const REFUSAL = Symbol('refusal');
const MOST_COPIED_ENTRIES = 10_000;

/** The methods of these need the real thing, so they get a copy, which they are free to change. */
const COPIED = ['Date', 'Map', 'RegExp', 'Set'];
const ADDERS = { Map: Map.prototype.set, Set: Set.prototype.add };

/** What each lazy getter gave. */
const loaded = new WeakMap();

export class Membrane {
  /** Whether the code asked for something that could have an effect. Its result then means nothing. */
  wasRefused = false;
  /** Loads what a lazy getter was refused for. The time limit must not stop that halfway. */
  loadWanted;
  #standIns = new Map();
  #originals = new Map();
  #classes;

  /** @param {object} global The scratch realm's, before any code has run there. */
  constructor(global) {
    this.#classes = Object.fromEntries(COPIED.map((name) => [name, global[name]]));
  }

  refuse = () => {
    this.wasRefused = true;
    throw REFUSAL;
  };

  pair(original, standIn) {
    this.#standIns.set(original, standIn);
    if (!this.#originals.has(standIn)) this.#originals.set(standIn, original);
  }

  originalOf = (value) => this.#originals.get(value) ?? value;

  standInFor(value) {
    if (isPrimitive(value)) return value;
    if (!this.#standIns.has(value)) {
      const kind = kindOf(value);
      if (COPIED.includes(kind)) this.#copy(value, kind);
      else this.pair(value, new Proxy(blankFor(value, kind), this.#trapsFor(value)));
    }
    return this.#standIns.get(value);
  }

  describe(descriptor) {
    const copy = { __proto__: null, ...descriptor };
    for (const field of ['value', 'get', 'set'])
      if (field in copy) copy[field] = this.standInFor(copy[field]);
    return copy;
  }

  /** A stand-in for the value of a property, read for the original `receiver`. */
  read(descriptor, key, receiver) {
    if (!Object.hasOwn(descriptor, 'get')) return this.standInFor(descriptor.value);
    const getter = descriptor.get;
    const role = roleOfGetter(getter, key);
    if (role === 'pure') return this.standInFor(apply(getter, receiver, []));
    if (loaded.has(getter)) return this.standInFor(loaded.get(getter));
    if (role === 'lazy') this.loadWanted = () => loaded.set(getter, apply(getter, receiver, []));
    return this.refuse();
  }

  #copy(original, kind) {
    const add = ADDERS[kind];
    if (add && sizeOf(original) > MOST_COPIED_ENTRIES) this.refuse();
    const contents = kind === 'RegExp' ? patternOf(original) : kind === 'Date' ? [timeOf(original)] : [];
    const copy = new this.#classes[kind](...contents);
    this.#standIns.set(original, copy);
    for (const [key, value] of add ? entriesOf(original) : [])
      apply(add, copy, [this.standInFor(key), this.standInFor(value)]);
    for (const key of ownKeys(original))
      defineProperty(copy, key, this.describe(getOwnPropertyDescriptor(original, key)));
    setPrototypeOf(copy, this.standInFor(getPrototypeOf(original)));
  }

  #trapsFor(original) {
    const { refuse } = this;
    const open = () => (isOpaque(original) ? refuse() : original);
    const own = (key) => getOwnPropertyDescriptor(open(), key);
    const parent = () => this.standInFor(getPrototypeOf(open()));
    return {
      __proto__: null,
      get: (_, key, receiver) => {
        const descriptor = own(key);
        if (descriptor) return this.read(descriptor, key, this.originalOf(receiver));
        return parent() === null ? undefined : get(parent(), key, receiver);
      },
      has: (_, key) => own(key) !== undefined || (parent() !== null && has(parent(), key)),
      getOwnPropertyDescriptor: (blank, key) => {
        const descriptor = own(key) && this.describe(own(key));
        // A proxy may call a property fixed only if it is so on the target.
        if (descriptor?.configurable === false) defineProperty(blank, key, descriptor);
        return descriptor;
      },
      ownKeys: () => ownKeys(open()),
      getPrototypeOf: parent,
      isExtensible: () => isExtensible(open()) || refuse(),
      apply: refuse,
      construct: refuse,
      defineProperty: refuse,
      deleteProperty: refuse,
      preventExtensions: refuse,
      set: refuse,
      setPrototypeOf: refuse,
    };
  }
}

/** A proxy's target decides `typeof` and `Array.isArray`. A bound function has no fixed property. */
function blankFor(original, kind) {
  if (typeof original === 'function') return function () {}.bind();
  return kind === 'Array' ? [] : {};
}
