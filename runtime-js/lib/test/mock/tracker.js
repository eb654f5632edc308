// `mock` and `context.mock`: makes mocks, and remembers them so that they can all be undone.

import { load } from 'native:loader';
import { invalidArgType, invalidArgValue } from '../../internal/errors.js';
import {
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
} from '../../internal/validators.js';
import { MockPropertyContext, findDescriptor, mockFunction } from './function.js';

const isOptions = (value) => typeof value === 'object' && value !== null;

function validateKey(key, name) {
  if (typeof key !== 'string' && typeof key !== 'symbol')
    throw invalidArgType(name, ['string', 'symbol'], key);
}

function readTimes(options) {
  validateObject(options, 'options');
  const { times = Infinity } = options;
  if (times !== Infinity) validateInteger(times, 'options.times', 1);
  return times;
}

/** Which part of a descriptor is mocked. */
function readSlot({ getter = false, setter = false }) {
  validateBoolean(getter, 'options.getter');
  validateBoolean(setter, 'options.setter');
  if (getter && setter)
    throw invalidArgValue('options.setter', setter, "cannot be used with 'options.getter'");
  return getter ? 'get' : setter ? 'set' : 'value';
}

export class MockTracker {
  #contexts = [];
  #timers;

  get timers() {
    this.#timers ??= new (load('test/mock/timers.js').MockTimers)();
    return this.#timers;
  }

  fn(...args) {
    const options =
      isOptions(args[0]) || isOptions(args[1]) ? args.splice(args.findIndex(isOptions))[0] : args[2];
    const [original = function () {}, implementation = original] = args;
    validateFunction(original, 'original');
    validateFunction(implementation, 'implementation');
    const mock = mockFunction(original, implementation, readTimes(options === undefined ? {} : options));
    this.#contexts.push(mock.mock);
    return mock;
  }

  method(object, name, implementation = undefined, options = {}) {
    if (isOptions(implementation)) return this.method(object, name, undefined, implementation);
    validateKey(name, 'methodName');
    if (typeof object !== 'function') validateObject(object, 'object');
    if (implementation !== undefined) validateFunction(implementation, 'implementation');
    const times = readTimes(options);
    const slot = readSlot(options);
    // Reading a builtin module's lazy export makes it a plain method.
    if (slot === 'value' && findDescriptor(object, name)?.get) void object[name];
    const descriptor = findDescriptor(object, name);
    const original = descriptor?.[slot];
    if (typeof original !== 'function') throw invalidArgValue('methodName', original, 'must be a method');
    const restore = () => Object.defineProperty(object, name, descriptor);
    const mock = mockFunction(original, implementation ?? original, times, restore);
    Object.defineProperty(object, name, { ...descriptor, [slot]: mock });
    this.#contexts.push(mock.mock);
    return mock;
  }

  #accessor(kind, object, name, implementation, options = {}) {
    if (isOptions(implementation)) return this.#accessor(kind, object, name, undefined, implementation);
    validateObject(options, 'options');
    if (options[kind] === false) throw invalidArgValue(`options.${kind}`, false, 'cannot be false');
    return this.method(object, name, implementation, { [kind]: true, ...options });
  }

  getter(...args) {
    return this.#accessor('getter', ...args);
  }

  setter(...args) {
    return this.#accessor('setter', ...args);
  }

  property(object, name, ...replacement) {
    validateObject(object, 'object');
    validateKey(name, 'propertyName');
    const context = new MockPropertyContext(object, name, replacement);
    this.#contexts.push(context);
    return new Proxy(object, {
      get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }

  module(specifier, options = {}) {
    const [caller] = load('util/call-sites.js').captureCallSites(1, MockTracker.prototype.module);
    const context = load('test/mock/module.js').mockModule(specifier, options, caller?.getFileName());
    this.#contexts.push(context);
    return context;
  }

  /** The latest first, so that a method that was mocked twice ends as it began. */
  restoreAll() {
    for (const context of this.#contexts.toReversed()) context.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#contexts = [];
  }
}
