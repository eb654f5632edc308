// Reading options, and the shapes that Intl's constructors share.

/** Reads and checks the options of one constructor, in the order in which they are asked for. */
export class Options {
  #values;
  #owner;

  /** With `strict`, options must be an object. The older constructors convert a primitive. */
  constructor(values, owner, strict = false) {
    if (values === null || (strict && values !== undefined && Object(values) !== values)) {
      throw new TypeError(
        strict ? 'Incorrect options information provided' : `${owner} called on null or undefined`,
      );
    }
    this.#values = values === undefined ? { __proto__: null } : Object(values);
    this.#owner = owner;
  }

  raw(name) {
    return this.#values[name];
  }

  string(name) {
    const value = this.#values[name];
    return value === undefined ? undefined : `${value}`;
  }

  choice(name, choices, fallback) {
    const value = this.string(name);
    if (value === undefined) return fallback;
    if (!choices.includes(value))
      throw new RangeError(`Value ${value} out of range for ${this.#owner} options property ${name}`);
    return value;
  }

  boolean(name) {
    const value = this.#values[name];
    return value === undefined ? undefined : Boolean(value);
  }

  integer(name, min, max, fallback) {
    return toInteger(this.#values[name], name, min, max, fallback);
  }

  /** A Unicode extension type, such as the name of a calendar. */
  identifier(name) {
    return toIdentifier(this.string(name), name);
  }
}

export function toIdentifier(value, name) {
  if (value !== undefined && !/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i.test(value))
    throw new RangeError(`Invalid ${name} : ${value}`);
  return value?.toLowerCase();
}

export function toInteger(value, name, min, max, fallback) {
  if (value === undefined) return fallback;
  const number = +value;
  if (!(number >= min && number <= max)) throw new RangeError(`${name} value is out of range.`);
  return Math.floor(number);
}

/** A copy without the properties that are undefined, as `resolvedOptions` gives. */
export const defined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

/** A function that is passed through this takes no name from the field that it is stored in. */
export const anonymous = (action) => action;

export function defineHidden(target, key, value) {
  Object.defineProperty(target, key, { value, writable: true, configurable: true });
}

export function tag(target, value) {
  Object.defineProperty(target, Symbol.toStringTag, { value, configurable: true });
}

const WRAPPED = Symbol('IntlLegacyConstructedSymbol');

/** The format that a method was called on, which may be inside an object that a constructor initialized. */
export const unwrapped = (receiver, isFormat) => (isFormat ? receiver : (receiver[WRAPPED] ?? receiver));

/**
 * A constructor for `Class` that also works without `new`, as the three oldest must.
 * With `initializesReceiver`, it can also be called on an object that inherits from its prototype.
 */
export function callable(Class, { initializesReceiver = false } = {}) {
  function Constructor(...args) {
    const made = Reflect.construct(Class, args, new.target ?? Constructor);
    if (new.target || !initializesReceiver || !Object.prototype.isPrototypeOf.call(Class.prototype, this))
      return made;
    return Object.defineProperty(this, WRAPPED, { value: made });
  }
  Object.defineProperties(Constructor, {
    name: { value: Class.name },
    prototype: { value: Class.prototype, writable: false },
  });
  defineHidden(Constructor, 'supportedLocalesOf', Class.supportedLocalesOf);
  defineHidden(Class.prototype, 'constructor', Constructor);
  return Constructor;
}
